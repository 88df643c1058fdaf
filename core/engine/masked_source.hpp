#pragma once

#include "core/scene/layer.hpp"

namespace voxloupe {

/// What takes the place of an image's voxels outside a mask.
struct MaskFill {
  ScalarType type;              // of the masked voxels: the image's own, or f32 where that cannot hold the value
  std::optional<float> stored;  // none for NaN

  bool operator==(const MaskFill&) const = default;
};

/// An image's stored values within the shown labels of a label layer, worked out whenever they are read. It keeps the
/// voxels of neither alive.
class MaskedSource final : public VoxelSource {
 public:
  MaskedSource(const Layer& image, const Layer& labels, MaskFill fill) : image_(image), labels_(labels), fill_(fill) {}

  /// These two throw Cancelled once the layer's voxels have gone.
  Layer image() const { return image_.lock(); }
  Layer labels() const { return labels_.lock(); }
  float fill() const { return fill_.stored.value_or(NAN); }

  void read(const Box& box, int frame, std::byte* out) const override;
  glm::ivec3 chunk_size() const override { return image().volume.source->chunk_size(); }
  void prefetch(const Box& box, int frame) const override { image().volume.source->prefetch(box, frame); }
  bool is_remote() const override { return image().volume.source->is_remote(); }
  std::vector<StoredLevel> levels() const override;

 private:
  class WeakLayer {
   public:
    explicit WeakLayer(const Layer& layer);
    Layer lock() const;

   private:
    Layer layer_;
    std::weak_ptr<const VoxelSource> source_;
  };

  WeakLayer image_, labels_;
  MaskFill fill_;
  std::shared_ptr<const VoxelSource> level_;  // which nothing else keeps
};

}  // namespace voxloupe
