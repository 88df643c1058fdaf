#pragma once

#include "viewer/files/record.hpp"
#include "viewer/state/data_set.hpp"

namespace voxloupe {

/// The members that say which file to read, and how.
void file_members(Record& record, FileRequest& file);
void geometry_members(Record& record, Geometry& geometry);

}  // namespace voxloupe
