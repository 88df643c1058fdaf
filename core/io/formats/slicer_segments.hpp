// 3D Slicer's .seg.nrrd lists its segments in pairs such as "Segment0_Name:=liver".
#pragma once

#include "core/io/bytes/text.hpp"
#include "core/io/reader.hpp"

namespace voxloupe::io {

bool is_segmentation(const Fields& pairs);

/// Call take_shape first, with the layers as channels.
void take_segments(Reading& reading, const Fields& pairs);

/// The lines of a header that list the volume's labels; none where it has no such list.
std::string segment_lines(const Volume& volume);

}  // namespace voxloupe::io
