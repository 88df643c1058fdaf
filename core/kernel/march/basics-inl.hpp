// What the marcher shares with the plain march, for inclusion in the namespace of some lanes.

// clang-format off
#include "core/kernel/march/vectors-inl.hpp"
#include "core/kernel/march/rays-inl.hpp"
#include "core/kernel/march/bricks-inl.hpp"
#include "core/kernel/march/compositing-inl.hpp"
#include "core/kernel/march/surfaces-inl.hpp"
#include "core/kernel/march/pixels-inl.hpp"
// clang-format on
