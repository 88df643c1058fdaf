#include "core/engine/fit.hpp"

#include "core/engine/frame_resources.hpp"

namespace voxloupe {
namespace {

constexpr double kBytesPerMacrocell = 20;  // its range and its maps
constexpr double kDraftVoxels = 4 << 20;
constexpr int kApronCells = 2;  // around a crop box, for the filter and the gradient

/// A visible layer, and the level that it is drawn at.
struct Placed {
  const Layer* layer;
  TextureKey key;  // of the whole volume
  Box wanted;
  glm::ivec3 factor{1};
  std::optional<std::size_t> shares;  // the first layer with the same texels, as a file's fluorescence channels have
  bool fixed = false;                 // it lives in the back end's own texture

  const Volume& volume() const { return layer->volume; }
  bool whole() const { return factor == glm::ivec3(1) && wanted == volume().layout.box(); }

  /// Cells keep their places as the box moves.
  Reduction reduction() const {
    const glm::i64vec3 cell(factor);
    const glm::i64vec3 begin = (glm::i64vec3(wanted.begin) / cell - glm::i64vec3(kApronCells)) * cell;
    const glm::i64vec3 end =
        ((glm::i64vec3(wanted.end) - glm::i64vec3(1)) / cell + glm::i64vec3(1 + kApronCells)) * cell;
    return {{glm::max(begin, glm::i64vec3(0)), glm::min(end, glm::i64vec3(volume().layout.dims))},
            factor,
            layer->style != LayerStyle::Image};
  }

  double voxels() const { return double(voxel_count(reduction().dims())); }

  double bytes(Filter filter) const {
    const VoxelLayout texels = texture_layout(volume().layout, key.selection.first_channel);
    double each = whole() && key.bytes == 0 ? 0 : double(texels.voxel_bytes());
    // The spline is solved between two textures of floats, from a third where values may not be finite.
    if (filter == Filter::Cubic && layer->style == LayerStyle::Image)
      each += texels.channels * double(sizeof(float)) * (is_integer(texels.type) ? 2 : 3);
    const auto macrocells = double(voxel_count(macrocell_counts(reduction().dims(), kLargeMacrocell)));
    return (shares ? 0 : voxels() * each) + macrocells * kBytesPerMacrocell;
  }

  /// Along the axis where the cells are finest. Returns false where one cell is left.
  bool coarsen() {
    const glm::dvec3 cell = volume().geometry.spacing() * glm::dvec3(factor);
    const glm::ivec3 dims = reduction().dims();
    int finest = -1;
    for (int axis = 0; axis < 3; ++axis) {
      if (dims[axis] > 1 && (finest < 0 || cell[axis] <= cell[finest])) finest = axis;
    }
    if (finest >= 0) factor[finest] += std::max(factor[finest] / 16, 1);
    return finest >= 0;
  }
};

std::vector<Placed> place_whole(const Backend& backend, const std::vector<const Layer*>& layers) {
  std::vector<Placed> all;
  for (const Layer* layer : layers) {
    Placed placed{layer, texture_key(backend, *layer), layer->volume.layout.box()};
    const auto same = std::ranges::find_if(all, [&](const Placed& other) {
      return other.key == placed.key && other.reduction().picks == placed.reduction().picks;
    });
    if (same != all.end()) placed.shares = same - all.begin();
    placed.fixed = own_texture(backend, layer->volume) != nullptr;
    all.push_back(placed);
  }
  return all;
}

double total_bytes(const std::vector<Placed>& all, Filter filter = Filter::Linear) {
  double total = 0;
  for (const Placed& placed : all) total += placed.bytes(filter);
  return total;
}

bool is_missing(Engine& engine, const Volume& volume, const TextureKey& key) {
  return key.bytes > 0 && !own_texture(engine.backend(), volume) && !engine.caches().textures.has(key);
}

/// Whether a texture is missing, and would take more than some tenths of a second to make.
bool is_slow(Engine& engine, const Volume& volume, const TextureKey& key) {
  if (!is_missing(engine, volume, key)) return false;
  const std::size_t read = voxel_count(key.reduction.box.size()) * volume.layout.voxel_bytes();
  if (read > 0) return read > kLargeBytes / 16;
  return volume.layout.frame_bytes() > (volume.source->resident(0) != nullptr ? 4 * kLargeBytes : kLargeBytes);
}

/// The voxels of `volume` that a request's crop box touches; at least one.
Box cropped_box(const RenderRequest& request, const Volume& volume) {
  const RenderStyle& style = request.style;
  if (!style.cropped()) return volume.layout.box();
  const glm::dmat4 texel_from_crop =
      texel_from_space(volume, Space::World) * world_from_space(request.scene.layers.front().volume, Space::Normalized);
  glm::dvec3 low(HUGE_VAL);
  glm::dvec3 high(-HUGE_VAL);
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec3 point =
        transform_point(texel_from_crop, glm::mix(style.crop_low, style.crop_high, glm::dvec3(cell_corner(corner))));
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  const glm::dvec3 dims = volume.layout.dims;
  low = glm::clamp(glm::floor(low), glm::dvec3(0), dims - 1.0);
  return {low, glm::clamp(glm::ceil(high), low + 1.0, dims)};
}

/// Crops the volumes, and coarsens whichever takes the most until they fit.
void reduce_to_fit(std::vector<Placed>& all, const RenderRequest& request, glm::ivec3 largest, double bytes) {
  for (Placed& placed : all) {
    if (placed.fixed) continue;
    // A small volume stays whole, so that cropping does not bring it in again.
    const bool small = placed.bytes(Filter::Linear) < bytes / 16 && !placed.shares;
    if (!small || glm::any(glm::greaterThan(placed.wanted.end, largest)))
      placed.wanted = cropped_box(request, placed.volume());
    for (int axis = 0; axis < 3; ++axis) {
      placed.factor[axis] = (placed.wanted.size()[axis] - 1) / largest[axis] + 1;
      while (placed.reduction().dims()[axis] > largest[axis]) ++placed.factor[axis];
    }
  }
  const auto cost = [](const Placed& placed) {
    return placed.fixed || placed.shares ? 0 : placed.bytes(Filter::Linear);
  };
  while (true) {
    for (Placed& placed : all) {
      if (!placed.shares) continue;
      const Placed& first = all[*placed.shares];
      placed.wanted = first.wanted;
      placed.factor = first.factor;
    }
    Placed& costliest = *std::ranges::max_element(all, {}, cost);
    if (total_bytes(all) <= bytes || cost(costliest) == 0 || !costliest.coarsen()) return;
  }
}

/// The same for every crop box, so that it is there while one is dragged.
Reduction draft_reduction(Placed placed, glm::ivec3 largest, double bytes) {
  placed.wanted = placed.volume().layout.box();
  placed.factor = (placed.wanted.end - 1) / largest + 1;
  placed.shares.reset();
  while ((placed.voxels() > kDraftVoxels || placed.bytes(Filter::Linear) > bytes) && placed.coarsen()) continue;
  return {placed.wanted, placed.factor, true};
}

std::string level_remark(glm::ivec3 factor) {
  if (factor == glm::ivec3(1)) return "";
  return fmt::format("{} × {} × {} voxels are drawn as one; crop for full resolution", factor.x, factor.y, factor.z);
}

}  // namespace

MemoryBudget::MemoryBudget(Engine& engine, std::vector<const Layer*> layers, glm::ivec2 picture)
    : engine_(engine), layers_(std::move(layers)) {
  BudgetKey key{.large_picture = voxel_count({picture, 1}) > 1 << 24};
  for (const Layer* layer : layers_) key.volumes.push_back({layer->volume.source});
  bytes_ = engine.caches().budgets.get(
      key, [&] { return std::make_shared<std::atomic<double>>(double(engine.backend().capacity())); });
}

double MemoryBudget::usable_bytes() const {
  const double all = *bytes_;
  return all - std::min(all / 16, double(512 << 20));
}

bool MemoryBudget::holds(Filter filter) const {
  const glm::ivec3 largest = engine_.backend().largest_texture();
  const std::vector<Placed> all = place_whole(engine_.backend(), layers_);
  const auto too_long = [&](const Placed& placed) { return glm::any(glm::greaterThan(placed.wanted.end, largest)); };
  return std::ranges::none_of(all, too_long) && total_bytes(all, filter) <= usable_bytes();
}

bool MemoryBudget::pages(Filter filter) const {
  return !holds(filter) || std::ranges::any_of(layers_, [&](const Layer* layer) {
    return is_slow(engine_, layer->volume, texture_key(engine_.backend(), *layer));
  });
}

bool MemoryBudget::shrink() {
  constexpr double kLeastBudget = 16 << 10;
  const auto capacity = double(engine_.backend().capacity());
  const double most = total_bytes(place_whole(engine_.backend(), layers_), Filter::Cubic);
  const double less = 0.75 * std::min({bytes_->load(), capacity, most});
  // With next to nothing left, the next try starts afresh: the memory may be free again by then.
  *bytes_ = less < kLeastBudget ? capacity : less;
  return less >= kLeastBudget;
}

bool would_displace_a_level(Engine& engine, const Layer& layer) {
  const TextureKey key = texture_key(engine.backend(), layer);
  const auto is_level = [](const TextureKey& other) { return other.reduction != Reduction{}; };
  return is_missing(engine, layer.volume, key) && engine.caches().textures.has_any(is_level) &&
         key.bytes > engine.backend().spare_memory();
}

FittedRender fit_render(Engine& engine, const RenderRequest& request) {
  const Backend& backend = engine.backend();
  if (visible_layers(request.scene).empty()) return {request};
  const std::vector<const Layer*> resident = resident_layers(request.scene);
  const MemoryBudget budget(engine, resident, request.size);
  const double bytes = budget.usable_bytes();
  std::vector<Placed> all = place_whole(backend, resident);
  if (!budget.holds(Filter::Linear)) reduce_to_fit(all, request, backend.largest_texture(), bytes);

  FittedRender fitted{request};
  std::vector<Layer>& layers = fitted.request.scene.layers;
  layers.resize(1);  // the first gives the coordinates
  layers.front().visible = false;
  fitted.request.scene.beside.clear();
  for (const Placed& placed : all) {
    Layer& layer = layers.emplace_back(*placed.layer);
    if (!placed.whole()) layer.volume = reduced(placed.volume(), placed.reduction());
    if (!layer.visible) {
      fitted.beside.push_back(texture_key(backend, layer));
      layers.pop_back();
      continue;
    }
    fitted.textures.push_back(texture_key(backend, layer));
    fitted.factor = glm::max(fitted.factor, placed.factor);
    const bool slow = is_slow(engine, layer.volume, fitted.textures.back());
    fitted.slow |= slow;
    if (request.draft && slow) {
      layer.volume =
          reduced(placed.volume(), draft_reduction(placed, backend.largest_texture(), bytes / 32 / double(all.size())));
    }
  }
  fitted.remark = level_remark(fitted.factor);
  Filter& filter = fitted.request.scene.sampler.filter;
  const bool no_spline = filter == Filter::Cubic && total_bytes(all, filter) > bytes;
  if (no_spline)
    fitted.remark += fmt::format("{}cubic has no room, and is drawn as exact", fitted.remark.empty() ? "" : "; ");
  if (no_spline || (filter == Filter::Cubic && request.draft && fitted.slow)) filter = Filter::Exact;
  return fitted;
}

}  // namespace voxloupe
