#include "core/engine/nonfinite_layers.hpp"

#include <algorithm>

#include "core/engine/convolve.hpp"
#include "core/kernel/job.hpp"
#include "core/scene/shown_values.hpp"

namespace voxloupe {
namespace {

/// Works the labels out whenever they are read, for a volume that is streamed. It does not keep that alive.
class NonfiniteSource final : public VoxelSource {
 public:
  explicit NonfiniteSource(WeakLayer layer) : layer_(std::move(layer)), frame_(layer_.lock().frame) {}

  void read(const Box& box, int /*frame*/, std::byte* out) const override {
    const Layer layer = layer_.lock();
    std::ranges::transform(read_reduced(layer.volume, layer.channels, box, frame_), out, [](double value) {
      return std::byte(std::isnan(value) ? kNanLabel : std::isfinite(float(value)) ? 0 : kInfinityLabel);
    });
  }

  glm::ivec3 chunk_size() const override { return layer_.source()->chunk_size(); }
  void prefetch(const Box& box, int /*frame*/) const override { layer_.source()->prefetch(box, frame_); }
  bool is_remote() const override { return layer_.source()->is_remote(); }

  std::vector<StoredLevel> levels() const override {
    std::vector<StoredLevel> levels = layer_.source()->levels();
    for (StoredLevel& level : levels) level.source = std::make_shared<NonfiniteSource>(layer_.at_level(level));
    return levels;
  }

 private:
  WeakLayer layer_;
  int frame_;
};

/// It has no source where all values are finite.
Volume nonfinite_mask(Engine& engine, const Layer& layer, bool is_whole, const std::stop_token& stop) {
  const VoxelLayout layout{layer.volume.layout.dims, ScalarType::U8, 1};
  if (!is_whole) return {.layout = layout, .source = std::make_shared<NonfiniteSource>(WeakLayer(layer))};

  FrameResources resources(engine, {stop});
  Backend& backend = resources.backend();
  NonfiniteJob job{{layout.dims, resources.field(layer, {Filter::Point}).field}, resources.scratch<unsigned>(1)};
  backend.fill(job.found, 0, sizeof *job.found);
  backend.run({job}, stop);
  if (resources.download(std::exchange(job.found, nullptr), 1).front() == 0) return {};
  auto texture = create_result(resources, layout, job.out);
  backend.run({job}, stop);
  return resident_volume(backend, std::move(texture), 1);
}

}  // namespace

RenderRequest with_nonfinite_layers(Engine& engine, RenderRequest request, const std::stop_token& stop) {
  static const auto colors = std::make_shared<const std::vector<LabelLook>>(
      std::vector<LabelLook>{{kNanLabel, 0, "NaN", nan_color()}, {kInfinityLabel, 0, "Infinity", infinity_color()}});
  const std::vector<const Layer*> visible = visible_layers(request.scene);
  std::vector<Layer> added;
  for (const Layer* layer : visible) {
    const bool wanted =
        layer->nonfinite_in_3d && layer->style == LayerStyle::Image && !is_integer(layer->volume.layout.type);
    if (!wanted || visible.size() + added.size() == kMaxLayers) continue;
    auto& masks = engine.caches().nonfinite_masks;
    masks.drop_if([](const auto& key) { return key.first.source.expired(); });
    const auto mask = masks.get({texture_key(engine.backend(), *layer), layer->channels}, [&] {
      const MemoryPlan plan(engine, resident_layers(request.scene), request.scene.sampler.filter, request.size);
      return std::make_shared<Volume>(
          nonfinite_mask(engine, *layer, plan.is_whole(*layer) && !plan.is_slow(*layer), stop));
    });
    if (!mask->source) continue;
    // Among projections it is one too, so that the picture stays of its kind.
    Layer& labels = added.emplace_back(Layer{.volume = *mask,
                                             .style = LayerStyle::Labels,
                                             .mode = is_projection(request) ? RenderMode::Mip : RenderMode::Dvr});
    labels.volume.name = layer->volume.name;
    labels.volume.geometry = layer->volume.geometry;
    labels.volume.label_looks = colors;
  }
  request.scene.layers.insert(request.scene.layers.end(), added.begin(), added.end());
  return request;
}

}  // namespace voxloupe
