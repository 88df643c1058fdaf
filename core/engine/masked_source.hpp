#pragma once

#include "core/engine/weak_layer.hpp"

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
  MaskedSource(WeakLayer image, WeakLayer labels, MaskFill fill)
      : image_(std::move(image)), labels_(std::move(labels)), fill_(fill) {}

  /// These two throw Cancelled once the layer's voxels have gone.
  Layer image() const { return image_.lock(); }
  Layer labels() const { return labels_.lock(); }
  float fill() const { return fill_.stored.value_or(NAN); }

  void read(const Box& box, int frame, std::byte* out) const override;
  glm::ivec3 chunk_size() const override { return image_.source()->chunk_size(); }
  void prefetch(const Box& box, int frame) const override { image_.source()->prefetch(box, frame); }
  bool is_remote() const override { return image_.source()->is_remote(); }
  std::vector<StoredLevel> levels() const override;

 private:
  WeakLayer image_, labels_;
  MaskFill fill_;
};

}  // namespace voxloupe
