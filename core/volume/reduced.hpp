// A volume, or a part of it, at a lower resolution.
#pragma once

#include "core/volume/volume.hpp"

namespace voxloupe {

/// Frames beyond this are not read whole before they are first shown.
constexpr std::size_t kLargeBytes = std::size_t{1} << 30;

/// Makes one voxel of each cell of `factor` voxels in `box`. The last cell along an axis may be cut short.
struct Reduction {
  Box box;
  glm::ivec3 factor{1};
  // Takes the cell's middle voxel, which reads few rows and suits labels, and not the mean of its finite values.
  bool picks = false;

  glm::ivec3 dims() const { return (box.size() - 1) / factor + 1; }
  bool operator==(const Reduction&) const = default;
};

/// Works its voxels out whenever they are read.
class ReducedSource final : public VoxelSource {
 public:
  ReducedSource(Volume original, const Reduction& reduction) : original_(std::move(original)), reduction_(reduction) {}

  void read(const Box& box, int frame, std::byte* out) const override;

 private:
  Volume original_;
  Reduction reduction_;
};

/// Each of its voxels lies in the world where what it was made from does.
Volume reduced(const Volume& volume, const Reduction& reduction);

/// A large volume's rows at even distances, about a thousand of them, or its chunk_sample_of; any other volume as it
/// is.
Volume sample_of(const Volume& volume);

}  // namespace voxloupe
