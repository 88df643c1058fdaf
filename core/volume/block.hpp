#pragma once

#include <span>
#include <vector>

#include "core/volume/label_choice.hpp"
#include "core/volume/volume.hpp"

namespace voxloupe {

/// A box of a volume that has one channel and one frame, in host memory. Voxels that are there already are not copied.
class Block {
 public:
  explicit Block(const Volume& volume) : volume_(volume) {}

  /// Takes the place of the box before.
  void load(const Box& box);

  /// The stored values from a voxel of the box to the end of its row.
  const std::byte* stored(glm::ivec3 voxel) const;
  void real_values(glm::ivec3 first, std::span<double> out) const;
  /// NaN counts as 0. Throws Error where a value is no whole number.
  void labels(glm::ivec3 first, std::span<std::int64_t> out) const;
  /// Gives 1 for each voxel with a label other than 0 that shows, and 0 for the others.
  void mark_shown(glm::ivec3 first, const LabelChoice& choice, std::span<std::uint8_t> out) const;

 private:
  const Volume& volume_;
  Box box_;
  const std::byte* voxels_ = nullptr;
  std::vector<std::byte> copy_;
};

}  // namespace voxloupe
