#pragma once

#include "core/io/zarr/array.hpp"

namespace voxloupe::io::zarr {

/// One element of a "fill_value", which is zero for null.
Bytes fill_bytes(const Json& fill, const DataType& type, bool big_endian);

}  // namespace voxloupe::io::zarr
