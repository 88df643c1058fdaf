// The types of numbers that NumPy has, which .npy files and Zarr arrays both use.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/volume/scalar_type.hpp"

namespace voxloupe::io {

/// What one element of an array is.
struct DataType {
  ScalarType scalar = ScalarType::U8;
  bool complex = false;
  std::string name;  // as `info` gives it

  std::size_t bytes() const { return size_of(scalar) * (complex ? 2 : 1); }
};

// These two give nothing for a type that holds no numbers, or is not supported.

/// From a type string such as "<u2". Its byte order is ignored.
std::optional<DataType> dtype_from_string(std::string_view text);
/// From a name such as "uint16".
std::optional<DataType> dtype_from_name(std::string_view name);

/// Throws the Error for such a type.
[[noreturn]] void refuse_dtype(std::string_view text, bool has_fields);

/// The little-endian type string.
std::string dtype_string(ScalarType scalar, bool complex = false);

}  // namespace voxloupe::io
