#include "viewer/state/plot_scale.hpp"

#include <algorithm>
#include <cmath>

namespace voxloupe {

PlotScale::PlotScale(std::span<const std::vector<double>> curves) {
  ValueRange range{HUGE_VAL, -HUGE_VAL};
  double at_start = 0;
  for (const std::vector<double>& curve : curves) {
    const auto first = std::ranges::find_if(curve, [](double value) { return std::isnormal(value); });
    if (first != curve.end()) at_start = std::max(at_start, std::abs(*first));
    for (const double value : curve) {
      if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
    }
  }
  if (range.low > range.high) return;
  if (at_start > 0 && std::max(-range.low, range.high) > 1000 * at_start) knee_ = at_start;
  ends_ = {warp(range.low), warp(range.high)};
  const double margin = ends_.low < ends_.high ? 0.06 * (ends_.high - ends_.low)
                        : ends_.low == 0       ? 1
                                               : std::abs(ends_.low) / 10;
  ends_ = {ends_.low - margin, ends_.high + margin};
}

// The ratio of two doubles may be more than a double holds.
double PlotScale::warp(double value) const {
  return knee_ > 0 ? double(std::asinh(value / static_cast<long double>(knee_))) : value;
}

std::vector<double> PlotScale::ticks(int most) const {
  if (!is_logarithmic()) return axis_ticks(ends_, most);
  std::vector<double> values;
  if (ends_.low <= 0 && ends_.high >= 0) values.push_back(0);
  for (const double sign : {-1, 1}) {
    double last = place(0);
    for (int exponent = int(std::ceil(std::log10(knee_))); exponent <= 308; ++exponent) {
      const double value = sign * std::pow(10, exponent);
      if (place(value) < 0 || place(value) > 1 || std::abs(place(value) - last) * std::max(most, 1) < 1) continue;
      values.push_back(value);
      last = place(value);
    }
  }
  return values;
}

std::vector<double> axis_ticks(ValueRange range, int most) {
  const double least = (range.high - range.low) / std::max(most, 1);
  if (!(least > 0) || !std::isfinite(least)) return {};
  const double power = std::pow(10, std::floor(std::log10(least)));
  const double lead = least / power;
  const double step = power * (lead > 5 ? 10 : lead > 2 ? 5 : lead > 1 ? 2 : 1);
  std::vector<double> ticks;
  for (int i = 0; i <= most; ++i) {
    const double tick = (std::ceil(range.low / step) + i) * step;
    if (tick <= range.high) ticks.push_back(tick);
  }
  return ticks;
}

}  // namespace voxloupe
