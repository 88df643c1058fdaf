#pragma once

#include "core/io/dicom/images.hpp"

namespace voxloupe::io::dicom {

/// Places in space and time the frames of a file that has at most the first one's position: dose grids, nuclear
/// medicine and cine loops. The frames of any other lose that position.
void place_frames(std::vector<Image>& frames);

}  // namespace voxloupe::io::dicom
