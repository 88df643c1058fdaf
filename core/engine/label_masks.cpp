#include "core/engine/label_masks.hpp"

#include <algorithm>

#include "core/scene/shown_values.hpp"
#include "core/volume/block.hpp"
#include "core/volume/label_grid.hpp"
#include "core/volume/pieces.hpp"

namespace voxloupe {
namespace {

/// A layer that does not keep its voxels alive.
class WeakLayer {
 public:
  explicit WeakLayer(const Layer& layer)
      : layer_{.volume = layer.volume,
               .frame = layer.frame,
               .channels = layer.channels,
               .style = layer.style,
               .shown_labels = layer.shown_labels},
        source_(std::exchange(layer_.volume.source, nullptr)) {}

  Layer lock() const {
    Layer layer = layer_;
    layer.volume.source = source_.lock();
    if (!layer.volume.source) throw Cancelled();
    return layer;
  }

 private:
  Layer layer_;
  std::weak_ptr<const VoxelSource> source_;
};

/// An image's real values as f32, worked out whenever they are read.
class MaskedSource final : public VoxelSource {
 public:
  MaskedSource(const Layer& image, const Layer& labels) : image_(image), labels_(labels) {}

  void read(const Box& box, int frame, std::byte* out) const override {
    const Volume image = image_.lock().volume;
    const Layer mask = labels_.lock();
    const Volume labels = labels_on_grid(shown_volume(mask), image);
    Block block(labels);
    block.load(box);
    const std::vector<double> values = read_real(image, box, frame);
    std::vector<std::int64_t> row_labels(box.size().x);
    auto* masked = reinterpret_cast<float*>(out);
    std::size_t i = 0;
    for_each_row(box, [&](const Box& row) {
      block.labels(row.begin, row_labels);
      for (const std::int64_t label : row_labels) {
        const bool shows = label != 0 && mask.shown_labels.shows(label);
        for (int c = 0; c < image.layout.channels; ++c, ++i) masked[i] = shows ? float(values[i]) : NAN;
      }
    });
  }

  glm::ivec3 chunk_size() const override { return image_.lock().volume.source->chunk_size(); }
  void prefetch(const Box& box, int frame) const override { image_.lock().volume.source->prefetch(box, frame); }
  bool is_remote() const override { return image_.lock().volume.source->is_remote(); }

  std::vector<StoredLevel> levels() const override {
    const Layer image = image_.lock();
    std::vector<StoredLevel> levels = image.volume.source->levels();
    for (StoredLevel& level : levels) {
      Layer coarse = image;
      coarse.volume.source = level.source;
      coarse.volume.layout.dims = level.dims;
      glm::dmat4& place = coarse.volume.geometry.world_from_voxel;
      place[3] = place * glm::dvec4(level.offset + (level.scale - 1.0) / 2.0, 1);
      for (int axis = 0; axis < 3; ++axis) place[axis] *= level.scale[axis];
      const auto masked = std::make_shared<MaskedSource>(coarse, labels_.lock());
      masked->level_ = std::exchange(level.source, masked);
    }
    return levels;
  }

 private:
  WeakLayer image_, labels_;
  std::shared_ptr<const VoxelSource> level_;  // which nothing else keeps
};

}  // namespace

Scene with_label_masks(Engine& engine, Scene scene) {
  const auto is_image = [](const Layer& layer) { return layer.visible && layer.style == LayerStyle::Image; };
  const auto mask = std::find_if(scene.layers.rbegin(), scene.layers.rend(), [](const Layer& layer) {
    return layer.visible && layer.style != LayerStyle::Image && layer.masks_in_3d;
  });
  if (mask == scene.layers.rend() || std::ranges::none_of(scene.layers, is_image)) return scene;
  mask->visible = false;
  auto& sources = engine.caches().masked_sources;
  sources.drop_if([](const MaskKey& key) { return key.image.source.expired() || key.labels.source.expired(); });
  for (Layer& layer : scene.layers) {
    if (!is_image(layer)) continue;
    Volume& volume = layer.volume;
    const MaskKey key{texture_key(engine.backend(), layer), texture_key(engine.backend(), *mask), mask->channels,
                      volume.geometry, mask->volume.geometry};
    const std::shared_ptr<const VoxelSource> masked =
        sources.get(key, [&] { return std::make_shared<MaskedSource>(layer, *mask); });
    volume.source = masked;
    volume.layout.type = ScalarType::F32;
    volume.scale = {};
    layer.mark_nonfinite = false;
  }
  return scene;
}

}  // namespace voxloupe
