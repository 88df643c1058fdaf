#pragma once

#include "core/io/images/tiff_stack.hpp"

namespace voxloupe::io {

/// Gives the volume the stack's shape and voxels, which stay in their files where that is better.
void read_stack(Reading& reading, const TiffStack& stack);

}  // namespace voxloupe::io
