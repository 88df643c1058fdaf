#pragma once

#include <cstddef>
#include <functional>

#include "core/support/progress.hpp"

namespace voxloupe {

/// Calls `work` for 0 to `count` - 1 on all cores, and reports the fraction done. The first exception ends it.
///
/// The calls start in ascending order, so that a file is read from its start to its end. A thread finishes one call
/// before it takes up another, even where `work` has a parallel loop of its own, so it may keep buffers between them.
/// Each call runs in a StopScope: that of `progress`, or else the caller's.
void in_parallel(std::size_t count, const Progress& progress, const std::function<void(std::size_t)>& work);

/// Call it as a program starts. TBB sets itself up at its first loop, and oneTBB 2022 then spins for ever if memory has
/// run out. This does it early, or throws std::bad_alloc. It starts no thread.
void prepare_parallel_loops();

/// How many threads in_parallel uses.
std::size_t core_count();

}  // namespace voxloupe
