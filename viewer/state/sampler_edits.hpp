#pragma once

#include "viewer/state/view.hpp"

namespace voxloupe {

/// Where the filter is all that the two sides of Compare differ in, choosing the other side's swaps them.
void set_filter(View& view, Filter filter);
void set_compared_filter(View& view, Filter filter);

/// The left side's own addressing starts as the scene's.
void set_own_addressing(View& view, bool own);

Sampler compared_sampler(const View& view);

/// Expresses the same plane in another space.
void set_space(View& view, Space space);

/// `drag.x` widens the window by a factor of e for each unit; `drag.y` raises its middle by that many widths.
ValueRange dragged_window(ValueRange start, glm::dvec2 drag);

}  // namespace voxloupe
