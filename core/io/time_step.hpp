#pragma once

#include <string_view>

namespace voxloupe::io {

/// A time between frames in seconds; 0 unless it is positive, and in a unit of time that is known.
double step_in_seconds(double step, std::string_view unit);

}  // namespace voxloupe::io
