#pragma once

#include "core/io/dicom/images.hpp"

namespace voxloupe::io::dicom {

/// Sorts images of one position, the earliest first. False where nothing in their headers tells two files apart.
bool sort_by_time(std::vector<Image>& images);

/// Sets `frame_seconds` from the sorted images of one position, if they are evenly spaced in time.
void take_frame_seconds(Reading& reading, std::span<const Image> images);

}  // namespace voxloupe::io::dicom
