#pragma once

#include "core/io/dicom/images.hpp"

namespace voxloupe::io::dicom {

/// The number, name and colour of each segment that a segmentation declares.
std::vector<LabelLook> segment_looks(const Attributes& file);

}  // namespace voxloupe::io::dicom
