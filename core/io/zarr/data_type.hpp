#pragma once

#include "core/io/zarr/array.hpp"

namespace voxloupe::io::zarr {

/// The type of real numbers that NumPy calls "<u2" or "uint16"; nothing for any other.
std::optional<ScalarType> numpy_scalar(const std::string& name);

/// One element of a "fill_value", which is zero for null.
Bytes fill_bytes(const Json& fill, const DataType& type, bool big_endian);

}  // namespace voxloupe::io::zarr
