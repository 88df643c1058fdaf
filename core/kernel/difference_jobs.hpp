#pragma once

#include "core/kernel/paint.hpp"

namespace voxloupe {

/// Two slices' values, or two pictures, of one size.
struct ComparedPair {
  glm::ivec2 size;
  const float* values[2];  // null for pictures
  int counts[2];           // of values for each pixel; one serves for all of the other's
  const std::uint32_t* pictures[2];

  /// The first less the second, in the channel where that is largest. NaN where there is nothing to compare.
  VL_KERNEL float difference(glm::ivec2 pixel) const {
    const std::size_t index = linear_index({pixel, 0}, {size, 1});
    glm::vec4 sides[2] = {};
    for (int side = 0; side < 2; ++side) {
      if (values[side] == nullptr) {
        sides[side] = {glm::round(glm::vec3(unpack_color(pictures[side][index])) * 255.0F), 0};
        continue;
      }
      for (int c = 0; c < glm::max(counts[0], counts[1]); ++c) {
        sides[side][c] = values[side][index * counts[side] + glm::min(c, counts[side] - 1)];
      }
    }
    const glm::vec4 all = sides[0] - sides[1];
    if (!is_finite(all) || (values[0] == nullptr && (pictures[0][index] | pictures[1][index]) == 0)) return NAN;
    float largest = 0;
    for (int c = 0; c < 4; ++c) largest = fabsf(all[c]) > fabsf(largest) ? all[c] : largest;
    return largest;
  }
};

struct DifferenceSums {
  double squares;
  float largest;
  int count;
};

/// Sums up bands of kBand pixels, one above the other.
struct DifferenceSumJob {
  static constexpr int kBand = 128;

  glm::ivec3 extent;
  ComparedPair pair;
  DifferenceSums* sums;

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    DifferenceSums sum{};
    for (int y = at.y * kBand; y < glm::min((at.y + 1) * kBand, pair.size.y); ++y) {
      const float difference = pair.difference({at.x, y});
      if (!is_finite(difference)) continue;
      sum = {sum.squares + double(difference) * difference, glm::max(sum.largest, fabsf(difference)), sum.count + 1};
    }
    sums[linear_index(at, extent)] = sum;
  }
};

struct DifferencePaintJob {
  glm::ivec3 extent;
  ComparedPair pair;
  Paint paint;
  glm::vec4 background;
  std::uint32_t* pixels;

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    const float difference = pair.difference(at);
    pixels[linear_index(at, extent)] = is_finite(difference) ? paint.palette_entry(difference) : pack_color(background);
  }
};

}  // namespace voxloupe
