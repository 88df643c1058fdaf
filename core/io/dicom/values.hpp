#pragma once

#include "core/io/dicom/images.hpp"

namespace voxloupe::io::dicom {

/// Settles each slice's `values`, and sets the volume's scale, modality, unit, window and padding. Returns the type
/// that the voxels are held in.
ScalarType take_values(Reading& reading, std::vector<Image>& slices);

}  // namespace voxloupe::io::dicom
