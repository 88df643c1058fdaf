#pragma once

#include "core/engine/label_sums.hpp"
#include "viewer/state/region_tables.hpp"

namespace voxloupe {

/// For each frame, and in it for each region, one row or one for each label. Labels have their names, and regions their
/// region_name. If the engine is a GPU's, that counts what it holds; there need be none.
StatisticsTable count_table(const TableQuery& query, const Progress& progress = {}, Engine* engine = nullptr,
                            Uploads uploads = Uploads::Never);

}  // namespace voxloupe
