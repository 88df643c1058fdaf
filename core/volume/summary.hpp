#pragma once

#include <cmath>
#include <cstdint>
#include <span>

#include "core/volume/volume.hpp"

namespace voxloupe {

struct Progress;  // whose header nvcc cannot compile

/// The few figures of some values that one quick pass gives. Statistics has a histogram too, and takes longer.
struct Summary {
  double least = HUGE_VAL;  // of the finite values, as the next two are
  double greatest = -HUGE_VAL;
  double sum = 0;
  std::uint64_t finite = 0;
  std::uint64_t nonfinite = 0;

  VL_KERNEL void add(double value) {
    if (fabs(value) < HUGE_VAL) return merge({value, value, value, 1, 0});
    ++nonfinite;
  }

  VL_KERNEL void merge(const Summary& other) {
    least = other.least < least ? other.least : least;
    greatest = other.greatest > greatest ? other.greatest : greatest;
    sum += other.sum;
    finite += other.finite;
    nonfinite += other.nonfinite;
  }

  // These three are NaN where no value is finite.
  double min() const { return finite > 0 ? least : NAN; }
  double max() const { return finite > 0 ? greatest : NAN; }
  double mean() const { return finite > 0 ? sum / double(finite) : NAN; }
};

/// Of scalars in host memory. Many are shared among the cores.
Summary summarize(std::span<const std::byte> values, ScalarType type);

/// Of the real values in all channels of one frame.
Summary summarize_frame(const Volume& volume, int frame, const Progress& progress);

}  // namespace voxloupe
