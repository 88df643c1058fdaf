#include "core/engine/memory_plan.hpp"

#include "core/engine/masked_texture.hpp"
#include "core/engine/residency.hpp"
#include "core/volume/sample.hpp"

namespace voxloupe {
namespace {

/// More bricks than these would take longer to load again than anyone looks away.
constexpr double kLargestAtlas = 0x1p33;

/// With the maps for skipping, and the spline where there is one.
double bytes_as_whole(const Layer& layer, const TextureKey& key, Filter filter) {
  constexpr double kMapBytes = 20;  // for each macrocell
  const VoxelLayout texels = texture_layout(layer.volume.layout, key.selection.first_channel);
  const auto count = [](glm::dvec3 size) { return size.x * size.y * size.z; };
  double each = key.bytes == 0 ? 0 : double(texels.voxel_bytes());
  // The spline is solved between two textures of floats, from a third where values may not be finite.
  if (filter == Filter::Cubic && layer.style == LayerStyle::Image)
    each += texels.channels * double(sizeof(float)) * (is_integer(texels.type) ? 2 : 3);
  return count(texels.dims) * each + count(macrocell_counts(texels.dims, kLargeMacrocell)) * kMapBytes;
}

bool is_large_pyramid(const Volume& volume) {
  return volume.layout.frame_bytes() > kStreamedBytes && !volume.source->levels().empty();
}

}  // namespace

MemoryPlan::MemoryPlan(Engine& engine, const std::vector<const Layer*>& layers, Filter filter, glm::ivec2 picture)
    : engine_(engine) {
  const Backend& backend = engine.backend();
  BudgetKey budget_key{.large_picture = voxel_count({picture, 1}) > 1 << 24};
  for (const Layer* layer : layers) {
    const TextureKey key = texture_key(backend, *layer);
    budget_key.volumes.push_back(key);
    const double bytes = bytes_as_whole(*layer, key, filter);
    if (const auto same = std::ranges::find(entries_, key, &Entry::key); same != entries_.end()) {
      same->whole_bytes = std::max(same->whole_bytes, bytes);
      continue;
    }
    const bool too_long = glm::any(glm::greaterThan(layer->volume.layout.dims, backend.largest_texture()));
    entries_.push_back({layer, key, bytes, own_texture(backend, layer->volume) ? double(key.bytes) : 0, too_long});
  }
  shared_budget_ = engine.residency().budget(budget_key);
  budget_ = *shared_budget_;
  holds_all_ = streamed_count() == 0 && whole_bytes() <= usable_bytes();

  for (Entry& entry : entries_) entry.streamed |= is_large_pyramid(entry.layer->volume);
  // The maps of a texture that stays are small beside it, and bricks would take more.
  const auto saving = [](const Entry& entry) {
    return entry.streamed || entry.whole_bytes < 1.5 * entry.fixed_bytes ? -1 : entry.whole_bytes - entry.fixed_bytes;
  };
  // Streamed volumes get a quarter of the memory at least, after the share of the pages.
  while (whole_bytes() > usable_bytes() * (streamed_count() > 0 ? 0.625 : 1)) {
    Entry& largest = *std::ranges::max_element(entries_, {}, saving);
    if (saving(largest) < 0) break;
    largest.streamed = true;
  }
}

const MemoryPlan::Entry& MemoryPlan::entry_of(const Layer& layer) const {
  return *std::ranges::find(entries_, texture_key(engine_.backend(), layer), &Entry::key);
}

/// Some is left for pictures, tables and a draft.
double MemoryPlan::usable_bytes() const { return budget_ - std::min(budget_ / 16, double(512 << 20)); }

double MemoryPlan::whole_bytes() const {
  double total = 0;
  for (const Entry& entry : entries_) total += entry.streamed ? entry.fixed_bytes : entry.whole_bytes;
  return total;
}

int MemoryPlan::streamed_count() const { return int(std::ranges::count(entries_, true, &Entry::streamed)); }

bool MemoryPlan::is_missing(const Entry& entry) const {
  return entry.key.bytes > 0 && entry.fixed_bytes == 0 && !engine_.residency().find(entry.key);
}

bool MemoryPlan::is_slow(const Layer& layer) const {
  const Volume& volume = layer.volume;
  const std::size_t quick = volume.source->resident(0) != nullptr ? 4 * kLargeBytes : kLargeBytes;
  return is_whole(layer) && volume.layout.frame_bytes() > quick && is_missing(entry_of(layer)) &&
         !masks_on_gpu(engine_, layer);
}

bool MemoryPlan::is_paged(const Layer& layer) const {
  const Entry& entry = entry_of(layer);
  return entry.streamed || is_slow(layer) || (is_missing(entry) && engine_.residency().would_evict_bricks(entry.key));
}

std::size_t MemoryPlan::atlas_bytes() const {
  const double left = usable_bytes() - whole_bytes() - double(Residency::page_share(budget_));
  return std::size_t(std::clamp(left / std::max(streamed_count(), 1), 0.0, kLargestAtlas));
}

std::size_t MemoryPlan::draft_bytes() const {
  return std::size_t(std::min(budget_ / 32 / double(entries_.size()), 0x1p27));
}

bool MemoryPlan::shrink() {
  constexpr double kLeastBudget = 16 << 10;
  const auto capacity = double(engine_.backend().capacity());
  const double planned = whole_bytes() + streamed_count() * double(atlas_bytes());
  const double less = 0.75 * std::min({budget_, capacity, planned / 0.8});
  // With next to nothing left, the next try starts afresh: the memory may be free again by then.
  *shared_budget_ = less < kLeastBudget ? capacity : less;
  return less >= kLeastBudget;
}

std::vector<const Layer*> visible_layers(const Scene& scene) {
  std::vector<const Layer*> layers;
  for (const Layer& layer : scene.layers) {
    if (layer.visible) layers.push_back(&layer);
  }
  if (layers.size() > kMaxLayers) fail("at most {} layers can be shown at once; hide some", kMaxLayers);
  return layers;
}

std::vector<const Layer*> resident_layers(const Scene& scene) {
  std::vector<const Layer*> layers = visible_layers(scene);
  for (const std::size_t index : scene.beside) layers.push_back(&scene.layers.at(index));
  std::ranges::sort(layers);  // so that both pictures come to the same plan
  return layers;
}

}  // namespace voxloupe
