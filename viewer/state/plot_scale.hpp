#pragma once

#include <span>
#include <vector>

#include "core/scene/layer.hpp"

namespace voxloupe {

/// Round values to mark on an axis: at most `most` + 1 of them.
std::vector<double> axis_ticks(ValueRange range, int most);

/// Places values along a plot's axis. It is linear; but where the largest value dwarfs those at the start, as when a
/// field blows up, it is linear only near zero and logarithmic beyond (an inverse hyperbolic sine).
class PlotScale {
 public:
  /// `curves` run through time. Values that are not finite are left out.
  explicit PlotScale(std::span<const std::vector<double>> curves);

  /// From 0 at the low end to 1 at the high end.
  double place(double value) const { return (warp(value) - ends_.low) / (ends_.high - ends_.low); }

  bool is_logarithmic() const { return knee_ > 0; }

  /// Round values to mark, about `most` of them at most.
  std::vector<double> ticks(int most) const;

 private:
  double warp(double value) const;

  double knee_ = 0;
  ValueRange ends_;  // warped
};

}  // namespace voxloupe
