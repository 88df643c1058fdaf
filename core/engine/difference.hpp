#pragma once

#include "core/engine/engine.hpp"
#include "core/scene/detail.hpp"
#include "core/scene/requests.hpp"

namespace voxloupe {

/// Over the pixels where both sides have a finite value, each by its channel that differs most.
struct Difference {
  double largest = 0;  // in size
  double rms = 0;
  std::size_t pixels = 0;
  Detail detail;
};

/// Differences are painted with this map, from -largest / gain to largest / gain.
constexpr Colormap kDifferenceColormap = Colormap::Coolwarm;

/// Draws the first visible layer of `a` less that of `b`, in real values. The two have one size.
Difference draw_difference(Engine& engine, const SliceRequest& a, const SliceRequest& b, Target target,
                           const std::stop_token& stop = {}, double gain = 1);

/// Draws picture `a` less picture `b`, in levels from 0 to 255. Both take every step with the filter's own weights, and
/// no jitter or shadows, so that what differs is what the requests differ in.
Difference draw_difference(Engine& engine, const RenderRequest& a, const RenderRequest& b, Target target,
                           const std::stop_token& stop = {}, double gain = 1);

}  // namespace voxloupe
