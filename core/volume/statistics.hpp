#pragma once

#include <cstdint>
#include <vector>

#include "core/support/progress.hpp"
#include "core/volume/volume.hpp"

namespace voxloupe {

/// Of the finite real values in all channels of one frame. With none, min, max and mean are NaN.
struct Statistics {
  /// `count` values lie from `low` to `high`. A bin of 8- or 16-bit data holds one value exactly.
  struct Bin {
    double low;
    double high;
    std::uint64_t count;
  };

  double min = 0;
  double max = 0;
  double mean = 0;
  std::uint64_t finite = 0;
  std::uint64_t nonfinite = 0;
  std::vector<Bin> bins;   // ascending, none empty; fine wherever values are dense, so an outlier costs no resolution
  bool estimated = false;  // they are those of a sample_of the volume, counts too

  /// The value that `fraction` of the finite values lie below.
  double quantile(double fraction) const;
  /// Counts in `size` equal intervals from `low` to `high`. Values outside are left out.
  std::vector<double> histogram(double low, double high, int size) const;
};

Statistics compute_statistics(const Volume& volume, int frame = 0, const Progress& progress = {});
/// The same, but estimated where the frame is large.
Statistics quick_statistics(const Volume& volume, int frame = 0, const Progress& progress = {});

}  // namespace voxloupe
