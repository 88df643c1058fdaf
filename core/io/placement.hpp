#pragma once

#include <array>
#include <string_view>

#include "core/io/reader.hpp"

namespace voxloupe::io {

/// The steps from voxel to voxel are the columns of `steps`.
glm::dmat4 affine(const glm::dmat3& steps, glm::dvec3 origin);
glm::dmat4 scaling(glm::dvec3 factors);
/// Finite, of a size that floats can hold, and not flat.
bool is_usable(const glm::dmat4& world_from_voxel);

/// Gives an axis whose step is zero and that has one voxel a step at right angles to the others.
glm::dmat4 with_flat_axes_filled(glm::dmat4 world_from_voxel, glm::ivec3 dims);

/// `spacing` with 1, and a warning, where the file's value is zero or not a number.
glm::dvec3 usable_spacing(Reading& reading, glm::dvec3 spacing);

/// The spacing with every axis in the unit of the first.
glm::dvec3 in_first_unit(glm::dvec3 spacing, const std::array<std::string_view, 3>& units);
/// Warns where in_first_unit cannot convert an axis.
void check_units(Reading& reading, const std::array<std::string_view, 3>& units);

/// Places the volume in RAS+ millimetres. An empty `unit` is taken to be millimetres.
void place_in_ras(Reading& reading, const glm::dmat4& ras_from_voxel, std::string_view unit);
void place_in_lps(Reading& reading, const glm::dmat4& lps_from_voxel, std::string_view unit);
/// For a file that does not say which way a patient lies.
void place_unoriented(Reading& reading, const glm::dmat4& world_from_voxel, std::string_view unit);
/// For a file that gives no spacing.
void place_on_unit_grid(Reading& reading);

}  // namespace voxloupe::io
