#pragma once

#include "core/io/bytes/text.hpp"
#include "core/io/images/tiff_file.hpp"

namespace voxloupe::io {

/// The names, colours and display ranges of the channels along `axes`.
std::vector<ChannelLook> imagej_looks(const TiffFile& file, const Fields& description, const std::vector<Axis>& axes,
                                      const ValueScale& scale);

}  // namespace voxloupe::io
