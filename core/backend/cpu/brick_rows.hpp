#pragma once

// The brick maps by whole rows, in loops that the compiler vectorises.

#include "core/kernel/brick_jobs.hpp"

namespace voxloupe {

void range_rows(const BrickRangeJob& job, const Box& tile);
void distance_rows(const DistanceJob& job, const Box& tile);

}  // namespace voxloupe
