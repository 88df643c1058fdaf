#pragma once

#include <cstddef>
#include <functional>

#include "core/support/progress.hpp"

namespace voxloupe::io {

/// Calls `work` for 0 to `count` - 1 on all cores, and reports the fraction done. The first exception ends it.
void in_parallel(std::size_t count, const Progress& progress, const std::function<void(std::size_t)>& work);

/// How many threads in_parallel uses.
std::size_t core_count();

}  // namespace voxloupe::io
