#pragma once

#include "core/support/host_device.hpp"

namespace voxloupe {

/// How much of the plain march's work a tracer saves. A normal takes six fetches, and on smooth data it changes little
/// from sample to sample.
struct Pace {
  int run;              // samples that are lit by one normal, taken at their centre of weight
  int stride;           // samples that take their colour and opacity from one value, midway between them
  bool stored = false;  // a normal is one fetch from the texture that NormalJob makes

  constexpr int batch() const { return run < 4 * stride ? 4 * stride : run; }
  /// These could hide a thin feature, and so are only for transfer functions in which no one sample matters.
  constexpr bool needs_faint_samples() const { return run > 4 || stride > 1; }
};

constexpr int kPaceCount = 9;

/// From the slowest to the quickest. PaceProbeJob finds which leave the picture the same.
VL_KERNEL constexpr Pace pace_at(int index) {
  constexpr Pace kPaces[kPaceCount] = {{1, 1}, {2, 1},       {2, 2}, {4, 1},      {4, 2},
                                       {8, 1}, {1, 1, true}, {8, 2}, {4, 2, true}};
  return kPaces[index];
}

/// Draws exactly what the plain march does where there are no normals.
constexpr int kUnlitPace = 5;
constexpr int kLongestBatch = 8;
/// The most opacity of a faint sample.
constexpr float kFaintSample = 0.012F;
/// A run ends early once it weighs this much, so that what stands out in a picture has its own normal.
constexpr float kHeavyRun = 0.06F;

}  // namespace voxloupe
