#include "core/volume/statistics.hpp"

#include <algorithm>
#include <cmath>

#include "core/volume/sample.hpp"
#include "core/volume/tally.hpp"

namespace voxloupe {

double Statistics::quantile(double fraction) const {
  double rank = std::clamp(fraction, 0.0, 1.0) * double(finite);
  for (const Bin& bin : bins) {
    if (rank < double(bin.count)) return std::lerp(bin.low, bin.high, rank / double(bin.count));
    rank -= double(bin.count);
  }
  return max;
}

std::vector<double> Statistics::histogram(double low, double high, int size) const {
  std::vector<double> counts(std::max(size, 0));
  if (counts.empty() || !(high >= low) || !std::isfinite(high - low)) return counts;
  const auto place = [&](double value) { return high > low ? (value - low) / (high - low) * size : 0.0; };
  const auto interval = [&](double at) { return int(std::clamp(at, 0.0, size - 1.0)); };
  for (const Bin& bin : bins) {
    if (bin.high < low || bin.low > high) continue;
    const double from = place(bin.low);
    const double to = place(bin.high);
    if (from == to) {
      counts[interval(from)] += double(bin.count);
      continue;
    }
    for (int i = interval(from); i <= interval(to); ++i) {
      counts[i] += double(bin.count) * (std::min(to, i + 1.0) - std::max(from, double(i))) / (to - from);
    }
  }
  return counts;
}

Statistics compute_statistics(const Volume& volume, int frame, const Progress& progress) {
  return tally_frame(volume, frame, progress).finish(volume, frame, progress);
}

Statistics quick_statistics(const Volume& volume, int frame, const Progress& progress) {
  const Volume sample = sample_of(volume);
  Statistics statistics = compute_statistics(sample, frame, progress);
  statistics.estimated = sample != volume;
  return statistics;
}

}  // namespace voxloupe
