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
      medians[c] = count > 0 ? median_of(values, count) : NAN;
    }
    return medians;
  }

  /// Quickselect, which overwrites the values. It partitions without branches, since noise would defeat their
  /// prediction.
  VL_KERNEL static float median_of(float* values, int count) {
    const bool is_even = count % 2 == 0;
    int rank = count / 2;
    float before = -INFINITY;  // the greatest that is known to come before that rank
    while (true) {
      const float pivot = values[count / 2];
      int less = 0;
      int equal = 0;
      for (int i = 0; i < count; ++i) {
        less += int(values[i] < pivot);
        equal += int(values[i] == pivot);
      }
      if (rank >= less && rank < less + equal) {
        if (!is_even || rank > less) return pivot;
        for (int i = 0; i < count; ++i) before = values[i] < pivot ? fmaxf(before, values[i]) : before;
        return before / 2 + pivot / 2;
      }
      const float side = rank < less ? -1 : 1;
      if (side > 0) {
        rank -= less + equal;
        before = pivot;
      }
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
