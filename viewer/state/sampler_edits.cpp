#include "viewer/state/sampler_edits.hpp"

#include <cmath>

#include "viewer/state/plane_edits.hpp"

namespace voxloupe {

void set_filter(View& view, Filter filter) {
  Filter& left = view.comparison.sampler.filter;
  if (left == filter && !view.comparison.own_addressing) left = view.scene.sampler.filter;
  view.scene.sampler.filter = filter;
}

void set_compared_filter(View& view, Filter filter) {
  Filter& right = view.scene.sampler.filter;
  if (right == filter && !view.comparison.own_addressing) right = view.comparison.sampler.filter;
  view.comparison.sampler.filter = filter;
}

void set_own_addressing(View& view, bool own) {
  view.comparison.sampler = compared_sampler(view);
  view.comparison.own_addressing = own;
}

Sampler compared_sampler(const View& view) {
  if (view.comparison.own_addressing) return view.comparison.sampler;
  Sampler sampler = view.scene.sampler;
  sampler.filter = view.comparison.sampler.filter;
  return sampler;
}

void set_space(View& view, Space space) {
  const SlicePlane plane = world_plane(view);
  view.scene.sampler.space = space;
  set_world_plane(view, plane);
}

ValueRange dragged_window(ValueRange start, glm::dvec2 drag) {
  const double width = start.high - start.low;
  const double middle = start.low + width * (0.5 + drag.y);
  const double half = width * std::exp(drag.x) / 2;
  const ValueRange window{middle - half, middle + half};
  return float(window.low) < float(window.high) ? window : start;
}

}  // namespace voxloupe
