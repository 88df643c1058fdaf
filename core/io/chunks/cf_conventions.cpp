#include "core/io/chunks/cf_conventions.hpp"

#include <algorithm>
#include <cmath>

#include "core/io/bytes/text.hpp"
#include "core/io/placement.hpp"
#include "core/io/units.hpp"
#include "core/io/voxel_types.hpp"

namespace voxloupe::io {
namespace {

struct EvenSteps {
  double first = 0;
  double step = 1;
};

// A histogram's coordinates are the edges of its bins, and there is one more of them.
EvenSteps even_steps(Reading& reading, const Coordinates& coordinates, std::int64_t size, char role) {
  constexpr std::int64_t kProbes = 32;  // for whether they are even; each may take a request to a server
  const std::int64_t last = coordinates.count - 1;
  const bool has_edges = last == size;
  if (!has_edges && last != size - 1) fail("there are {} of them for {} voxels", coordinates.count, size);
  const double first = coordinates.at(0);
  const double step = last == 0 ? 1 : (coordinates.at(last) - first) / double(last);
  if (!std::isfinite(first + step) || step == 0) fail("they do not give each voxel a place of its own");
  double apart = 0;
  for (std::int64_t probe = 1; probe < kProbes; ++probe) {
    const std::int64_t i = last * probe / kProbes;
    apart = std::max(apart, std::abs((coordinates.at(i) - first) / step - double(i)));
  }
  if (apart > 0.05) {
    reading.warn("The coordinates along {} are uneven, and some voxels are shown {:.2g} steps from their places.", role,
                 apart);
  }
  return {first + (has_edges ? step / 2 : 0), step};
}

}  // namespace

RowChange masking(Reading& reading, std::vector<double> missing, ScalarType type) {
  std::erase_if(missing, [](double value) { return std::isnan(value); });
  if (missing.empty()) return {};
  reading.note("The stored value {:g} marks what is missing, and is read as NaN.", missing.back());
  for (double& value : missing) {
    if (is_integer(type) && type == as_unsigned(type) && value < 0) value += std::exp2(8 * double(size_of(type)));
    if (type == ScalarType::F32 && std::abs(value) < 1e38) value = float(value);
  }
  return [missing](const std::vector<std::int64_t>&, std::span<double> row) {
    for (const double value : missing) std::ranges::replace(row, value, std::nan(""));
  };
}

void place_by_coordinates(Reading& reading, std::string_view roles, const CoordinatesOf& coordinates_of) {
  glm::dvec3 first(0);
  glm::dvec3 step(1);
  std::array<std::string, 3> units;
  bool placed = false;
  for (int axis = 0; axis < 3; ++axis) {
    const char role = "xyz"[axis];
    const std::size_t stored = roles.find(role);
    try {
      const auto coordinates = stored == std::string_view::npos ? std::nullopt : coordinates_of(stored);
      if (!coordinates) continue;
      const EvenSteps steps = even_steps(reading, *coordinates, reading.volume().layout.dims[axis], role);
      first[axis] = steps.first;
      step[axis] = steps.step;
      units[axis] = coordinates->unit;
      placed = true;
    } catch (const Error& error) {
      reading.warn("The coordinates along {} are not used: {}.", role, error.what());
    }
  }
  if (!placed) return place_on_unit_grid(reading);
  const glm::dvec3 factors = in_first_unit(glm::dvec3(1), {units[0], units[1], units[2]});
  bool one_unit = true;
  for (int axis = 1; axis < 3; ++axis) {
    one_unit &= units[axis].empty() || unit_in_full(units[axis]) == unit_in_full(units[0]) || factors[axis] != 1;
  }
  if (!one_unit) {
    reading.note("The axes are in different units ({}, {} and {}); --spacing sets their proportions.", quote(units[0]),
                 quote(units[1]), quote(units[2]));
  }
  place_unoriented(reading, affine(scaling(step * factors), first * factors), one_unit ? units[0] : "");
}

}  // namespace voxloupe::io
