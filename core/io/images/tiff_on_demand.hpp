#pragma once

#include "core/io/images/tiff_stack.hpp"

namespace voxloupe::io {

/// Leaves a large stack's voxels in its files, and returns true, where all its pages are uncompressed. They must have
/// one shape.
bool read_pages_on_demand(Reading& reading, const std::vector<TiffPage>& pages, const std::vector<Axis>& outer);

}  // namespace voxloupe::io
