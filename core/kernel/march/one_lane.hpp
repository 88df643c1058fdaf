#pragma once

// The lanes of code that follows one ray at a time: a CUDA thread, and the plain march. README.md here lists what lanes
// must provide.

#include <cmath>

#include "core/kernel/march/jobs.hpp"

namespace voxloupe::one_lane {

using Float = float;
using Int = int;
using Mask = bool;
using Vec4 = glm::vec4;
using Whole = WholeNumber;
using std::abs;
using std::ceil;
using std::floor;

VL_LANES bool any(bool mask) { return mask; }

template <class T>
VL_LANES T select(bool mask, T yes, T no) {
  return mask ? yes : no;
}

VL_LANES float to_float(int value) { return float(value); }

VL_LANES float quotient(float a, float b) {
#ifdef __CUDA_ARCH__
  return __fdividef(a, b);
#else
  return a / b;
#endif
}

template <class Function, class... Arguments>
VL_LANES glm::vec4 per_lane(bool mask, Function function, Arguments... arguments) {
  return mask ? function(arguments...) : glm::vec4(0);
}

#include "core/kernel/march/basics-inl.hpp"

}  // namespace voxloupe::one_lane
