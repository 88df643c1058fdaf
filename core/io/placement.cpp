#include "core/io/placement.hpp"

#include <array>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>
#include <optional>

#include "core/io/bytes/text.hpp"
#include "core/io/units.hpp"

namespace voxloupe::io {

glm::dmat4 affine(const glm::dmat3& steps, glm::dvec3 origin) {
  glm::dmat4 matrix(steps);
  matrix[3] = glm::dvec4(origin, 1);
  return matrix;
}

glm::dmat4 scaling(glm::dvec3 factors) { return glm::scale(glm::dmat4(1), factors); }

bool is_usable(const glm::dmat4& world_from_voxel) {
  constexpr double kLargest = 1e30;
  glm::dmat3 directions(world_from_voxel);
  for (int axis = 0; axis < 3; ++axis) {
    const double length = glm::length(directions[axis]);
    if (!(length > 1 / kLargest && length < kLargest && std::abs(world_from_voxel[3][axis]) < kLargest)) return false;
    directions[axis] /= length;
  }
  return std::abs(glm::determinant(directions)) > 1e-6;
}

glm::dmat4 with_flat_axes_filled(glm::dmat4 world_from_voxel, glm::ivec3 dims) {
  for (int axis = 0; axis < 3; ++axis) {
    if (dims[axis] != 1 || glm::dvec3(world_from_voxel[axis]) != glm::dvec3(0)) continue;
    const glm::dvec3 next(world_from_voxel[(axis + 1) % 3]);
    const glm::dvec3 previous(world_from_voxel[(axis + 2) % 3]);
    glm::dvec3 normal = glm::cross(next, previous);
    if (next == glm::dvec3(0)) {
      normal = previous.x == 0 && previous.y == 0 ? glm::dvec3(1, 0, 0) : glm::dvec3(-previous.y, previous.x, 0);
    }
    world_from_voxel[axis] = glm::dvec4(glm::normalize(normal), 0);
  }
  return world_from_voxel;
}

glm::dvec3 usable_spacing(Reading& reading, glm::dvec3 spacing) {
  std::string missing;
  for (int axis = 0; axis < 3; ++axis) {
    if (std::isfinite(spacing[axis]) && spacing[axis] != 0) continue;
    spacing[axis] = 1;
    if (reading.volume().layout.dims[axis] > 1)
      missing += fmt::format("{}{}", missing.empty() ? "" : " or ", "xyz"[axis]);
  }
  if (!missing.empty() && !reading.options.spacing)
    reading.warn("The file gives no spacing along {}, so 1 is assumed.", missing);
  return spacing;
}

glm::dvec3 in_first_unit(glm::dvec3 spacing, const std::array<std::string_view, 3>& units) {
  const std::optional<double> first = millimetres_in(units[0]);
  for (int axis = 1; first && axis < 3; ++axis) spacing[axis] *= millimetres_in(units[axis]).value_or(*first) / *first;
  return spacing;
}

void check_units(Reading& reading, const std::array<std::string_view, 3>& units) {
  for (int axis = 1; axis < 3; ++axis) {
    const bool alike = units[axis].empty() || unit_symbol(units[axis]) == unit_symbol(units[0]);
    if (alike || (millimetres_in(units[0]) && millimetres_in(units[axis])) || reading.options.spacing) continue;
    return reading.warn("The unit {} along {} cannot be converted to the {} along x; --spacing sets the proportions.",
                        quote(units[axis]), "xyz"[axis], quote(units[0]));
  }
}

void place_in_ras(Reading& reading, const glm::dmat4& ras_from_voxel, std::string_view unit) {
  const std::optional<double> factor = millimetres_in(unit);
  if (unit.empty()) {
    reading.note("The file names no unit, so millimetres are assumed.");
  } else if (!factor) {
    reading.warn("The unit {} is not known, so millimetres are assumed.", quote(unit));
  } else if (*factor != 1) {
    reading.note("Lengths are converted from {} to mm.", unit_symbol(unit));
  }
  reading.geometry() = {scaling(glm::dvec3(factor.value_or(1))) * ras_from_voxel, true, "mm"};
}

void place_in_lps(Reading& reading, const glm::dmat4& lps_from_voxel, std::string_view unit) {
  reading.note("Positions are converted from LPS to RAS.");
  place_in_ras(reading, scaling({-1, -1, 1}) * lps_from_voxel, unit);
}

void place_unoriented(Reading& reading, const glm::dmat4& world_from_voxel, std::string_view unit) {
  reading.geometry() = {world_from_voxel, false, unit_symbol(unit)};
}

void place_on_unit_grid(Reading& reading) {
  reading.geometry() = {};
  if (!reading.options.spacing) reading.note("The file gives no spacing, so voxels are taken to be cubes of size 1.");
}

}  // namespace voxloupe::io
