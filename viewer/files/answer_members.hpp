// The members of a saved view about labels and regions. Each is written only where it is in use.
#pragma once

#include "viewer/files/record.hpp"
#include "viewer/state/view.hpp"

namespace voxloupe {

void label_members(Record& record, Layer& layer);
void region_members(Record& record, View& view);

}  // namespace voxloupe
