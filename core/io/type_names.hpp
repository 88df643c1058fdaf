#pragma once

#include <optional>
#include <string_view>

#include "core/volume/scalar_type.hpp"

namespace voxloupe::io {

/// The type with a name as C, NRRD, VTK or NumPy spell it: "unsigned short", "uint16_t", "Float32", "u16".
std::optional<ScalarType> type_named(std::string_view name);

/// Throws Error where there is none.
ScalarType voxel_type_named(std::string_view name);

}  // namespace voxloupe::io
