#pragma once

#include "viewer/state/region_tables.hpp"

namespace voxloupe {

/// A list with an object for each row. A figure that is NaN is null.
std::string table_json(std::span<const RegionStatistics> rows);

}  // namespace voxloupe
