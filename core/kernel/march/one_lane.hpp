#pragma once

// The lanes of code that follows one ray at a time, as the plain march does.

#include <cmath>

#include "core/kernel/march/jobs.hpp"

namespace voxloupe::one_lane {

VL_LANES bool any(bool mask) { return mask; }

// clang-format off
#include "core/kernel/march/scalar_lanes-inl.hpp"
#include "core/kernel/march/basics-inl.hpp"
// clang-format on

}  // namespace voxloupe::one_lane
