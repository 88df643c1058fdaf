#pragma once

#include "core/scene/operations/kind.hpp"

namespace voxloupe {

/// The median over (2 radius + 1)^3 voxels, of those that are not NaN.
struct Median {
  static constexpr int kLargestRadius = 5;

  int radius = 1;

  static constexpr About kAbout{.name = "median",
                                .form = "R",
                                .button = "Median",
                                .title = "Median filter",
                                .tip = "Take out noise and keep edges",
                                .words = "Each voxel becomes the median of the cube around it.",
                                .reads_past_edges = true,
                                .smooths = true};

  std::vector<Parameter> parameters() {
    return {{&radius, "radius", "Radius", "In voxels. The cube's side is twice this, and one.", 0, kLargestRadius}};
  }

  template <class Voxel>
  VL_KERNEL glm::vec4 value(const Voxel& voxel) const {
    constexpr int kSide = 2 * kLargestRadius + 1;
    float values[kSide * kSide * kSide];
    glm::vec4 medians(0);
    for (int c = 0; c < voxel.field.channels; ++c) {
      int count = 0;
      for (int z = -radius; z <= radius; ++z) {
        for (int y = -radius; y <= radius; ++y) {
          for (int x = -radius; x <= radius; ++x) {
            values[count] = voxel.at({x, y, z})[c];
            count += int(!std::isnan(values[count]));
          }
        }
      }
      const float upper = count > 0 ? ranked(values, count, count / 2) : NAN;
      medians[c] = count % 2 == 1 || count == 0 ? upper : upper / 2 + ranked(values, count, count / 2 - 1) / 2;
    }
    return medians;
  }

  /// Quickselect, which reorders the values. It partitions without branches, since noise would defeat their prediction.
  VL_KERNEL static float ranked(float* values, int count, int rank) {
    while (true) {
      const float pivot = values[count / 2];
      int less = 0;
      int equal = 0;
      for (int i = 0; i < count; ++i) {
        less += int(values[i] < pivot);
        equal += int(values[i] == pivot);
      }
      if (rank >= less && rank < less + equal) return pivot;
      const float side = rank < less ? -1 : 1;
      if (side > 0) rank -= less + equal;
      int kept = 0;
      for (int i = 0; i < count; ++i) {
        values[kept] = values[i];
        kept += int(side * values[i] > side * pivot);
      }
      count = kept;
    }
  }
};

}  // namespace voxloupe
