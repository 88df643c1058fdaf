#pragma once

#include "viewer/state/region_tables.hpp"

namespace voxloupe {

/// In columns, for people. `of_values` is false for a label map alone, whose own values say nothing.
void print_table(std::span<const RegionStatistics> rows, const Geometry& geometry, bool of_values);

}  // namespace voxloupe
