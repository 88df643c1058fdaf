#pragma once

#include "core/io/dicom/images.hpp"

namespace voxloupe::io::dicom {

/// Images of one DICOM series that also share their size and directions. Never empty.
using Series = std::vector<Image>;

/// In order of their series numbers.
std::vector<Series> group_into_series(const std::vector<Image>& images);

std::string describe(const Series& series);

void drop_copies(Reading& reading, Series& series);

/// Sets all of the volume but its voxels, and returns the image for each slice of each frame.
std::vector<Image> arrange(Reading& reading, Series series);

}  // namespace voxloupe::io::dicom
