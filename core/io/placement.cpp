#include "core/io/placement.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "core/io/bytes/text.hpp"

namespace voxloupe::io {
namespace {

struct Unit {
  std::string_view name;
  double millimetres;
  std::string_view spellings;  // in lower case; each may take a plural s, and the second is the full name
};

constexpr std::array kUnits{
    Unit{"m", 1e3, "m meter metre"},
    Unit{"cm", 10, "cm centimeter centimetre"},
    Unit{"mm", 1, "mm millimeter millimetre"},
    Unit{"um", 1e-3, "um micrometer micron micrometre µm μm \xb5m \\u00b5m \\u03bcm"},
    Unit{"nm", 1e-6, "nm nanometer nanometre"},
    Unit{"Å", 1e-7, "Å angstrom å \xc5 \\u00c5 \\u212b \u212b"},
    Unit{"pm", 1e-9, "pm picometer picometre"},
    Unit{"in", 25.4, "in inch inche"},
    // The rest of OME's units of length. Capitals tell Mm, Pm, Zm and Ym from their small namesakes.
    Unit{"fm", 1e-12, "fm femtometer femtometre"},
    Unit{"am", 1e-15, "am attometer attometre"},
    Unit{"zm", 1e-18, "zm zeptometer zeptometre"},
    Unit{"ym", 1e-21, "ym yoctometer yoctometre"},
    Unit{"dm", 1e2, "dm decimeter decimetre"},
    Unit{"dam", 1e4, "dam decameter decametre"},
    Unit{"hm", 1e5, "hm hectometer hectometre"},
    Unit{"km", 1e6, "km kilometer kilometre"},
    Unit{"Mm", 1e9, "Mm megameter megametre"},
    Unit{"Gm", 1e12, "gm gigameter gigametre"},
    Unit{"Tm", 1e15, "tm terameter terametre"},
    Unit{"Pm", 1e18, "Pm petameter petametre"},
    Unit{"Em", 1e21, "em exameter exametre"},
    Unit{"Zm", 1e24, "Zm zettameter zettametre"},
    Unit{"Ym", 1e27, "Ym yottameter yottametre"},
    Unit{"thou", 0.0254, "thou thou"},
    Unit{"pt", 25.4 / 72, "pt pt"},
    Unit{"li", 25.4 / 12, "li line"},
    Unit{"ft", 304.8, "ft foot feet"},
    Unit{"yd", 914.4, "yd yard"},
    Unit{"mi", 1609344, "mi mile"},
    Unit{"ua", 1.495978707e14, "ua ua"},
    Unit{"ly", 9.4607304725808e18, "ly lightyear"},
    Unit{"pc", 3.0856775814914e19, "pc parsec"},
};

const Unit* find_unit(std::string_view spelling) {
  if (const auto* exact = std::ranges::find(kUnits, trim(spelling), &Unit::name); exact != kUnits.end()) return exact;
  const std::string word = lower(trim(spelling));
  for (const Unit& unit : kUnits) {
    for (const std::string_view known : split(unit.spellings)) {
      if (word == known || (known.size() > 3 && word == std::string(known) + 's')) return &unit;
    }
  }
  return nullptr;
}

/// The short name of a unit of length in any of its spellings; other text as it is, and empty for pixels.
std::string unit_name(std::string_view spelling) {
  if (const Unit* unit = find_unit(spelling)) return std::string(unit->name);
  const std::string word = lower(trim(spelling));
  const bool plain = word.size() <= 20 && std::ranges::all_of(word, [](char c) { return c >= ' ' && c <= '~'; });
  return plain && !is_one_of(word, {"pixel", "pixels", "px", "voxel", "voxels", "reference frame"}) ? word : "";
}

std::optional<double> millimetres_in(std::string_view unit) {
  const Unit* known = find_unit(unit);
  return known != nullptr ? std::optional(known->millimetres) : std::nullopt;
}

}  // namespace

std::string unit_in_full(std::string_view unit) {
  const Unit* known = find_unit(unit);
  return std::string(known != nullptr ? split(known->spellings)[1] : unit);
}

glm::dmat4 affine(const glm::dmat3& steps, glm::dvec3 origin) {
  glm::dmat4 matrix(steps);
  matrix[3] = glm::dvec4(origin, 1);
  return matrix;
}

glm::dmat4 scaling(glm::dvec3 factors) {
  glm::dmat4 matrix(1);
  for (int axis = 0; axis < 3; ++axis) matrix[axis][axis] = factors[axis];
  return matrix;
}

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
    const bool alike = units[axis].empty() || unit_name(units[axis]) == unit_name(units[0]);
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
    reading.note("Lengths are converted from {} to mm.", unit_name(unit));
  }
  reading.geometry() = {scaling(glm::dvec3(factor.value_or(1))) * ras_from_voxel, true, "mm"};
}

void place_in_lps(Reading& reading, const glm::dmat4& lps_from_voxel, std::string_view unit) {
  reading.note("Positions are converted from LPS to RAS.");
  place_in_ras(reading, scaling({-1, -1, 1}) * lps_from_voxel, unit);
}

void place_unoriented(Reading& reading, const glm::dmat4& world_from_voxel, std::string_view unit) {
  reading.geometry() = {world_from_voxel, false, unit_name(unit)};
}

void place_on_unit_grid(Reading& reading) {
  reading.geometry() = {};
  if (!reading.options.spacing) reading.note("The file gives no spacing, so voxels are taken to be cubes of size 1.");
}

}  // namespace voxloupe::io
