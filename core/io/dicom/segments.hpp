#pragma once

#include "core/io/dicom/pixels.hpp"
#include "core/io/dicom/series.hpp"

namespace voxloupe::io::dicom {

/// Reads a segmentation as a volume of segment numbers, with further channels where segments overlap.
void read_segments(Reading& reading, Series series, const Decoder& decode);

}  // namespace voxloupe::io::dicom
