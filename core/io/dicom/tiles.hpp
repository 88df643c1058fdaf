#pragma once

#include "core/io/dicom/images.hpp"

namespace voxloupe::io::dicom {

/// The slices of a Siemens mosaic or a UIH grid. Any other image comes back alone, as does one that cannot be cut.
std::vector<Image> cut_into_tiles(const Image& whole);

}  // namespace voxloupe::io::dicom
