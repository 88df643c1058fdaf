#pragma once

#include "core/scene/sampler.hpp"
#include "core/support/cache.hpp"

namespace voxloupe {

/// The f32 coefficients that spline_coefficients gives, solved brick by brick where they are read.
class SplineSource final : public VoxelSource {
 public:
  /// `layout` is that of a texture, and `edges` wrap or mirror.
  SplineSource(std::shared_ptr<const VoxelSource> texels, const VoxelLayout& layout, const AddressModes& edges)
      : texels_(std::move(texels)), layout_(layout), edges_(edges) {}

  void read(const Box& box, int frame, std::byte* out) const override;

 private:
  std::vector<float> solve(const Box& brick, int frame) const;
  /// A box that may reach past the edges.
  std::vector<std::byte> gather(const Box& box, int frame) const;

  std::shared_ptr<const VoxelSource> texels_;
  VoxelLayout layout_;
  AddressModes edges_;
  mutable Cache<glm::ivec4, std::vector<float>> bricks_{128};  // by their corner and frame
};

}  // namespace voxloupe
