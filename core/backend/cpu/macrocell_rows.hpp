#pragma once

// The macrocell maps by whole rows, in loops that the compiler vectorises.

#include "core/kernel/macrocell_jobs.hpp"

namespace voxloupe {

void range_rows(const MacrocellRangeJob& job, const Box& tile);
void distance_rows(const DistanceJob& job, const Box& tile);

}  // namespace voxloupe
