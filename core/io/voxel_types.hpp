#pragma once

#include <optional>
#include <string_view>

#include "core/volume/scalar_type.hpp"

namespace voxloupe::io {

/// The type with a name as C, NRRD, VTK or NumPy spell it: "unsigned short", "uint16_t", "Float32", "u16".
std::optional<ScalarType> type_named(std::string_view name);

/// Throws Error where there is none.
ScalarType voxel_type_named(std::string_view name);

/// The unsigned integer of the same width; a float stays as it is.
ScalarType as_unsigned(ScalarType type);
/// The narrower of f32 and f64 that holds all values of a type, as far as either does.
ScalarType float_type_for(ScalarType type);

}  // namespace voxloupe::io
