// The CF conventions for packed values and for coordinates, which netCDF files and xarray's Zarr stores share.
#pragma once

#include "core/io/chunks/converted.hpp"

namespace voxloupe::io {

/// The change that turns the stored values that mark what is missing into NaN; empty where there are none. `type` is
/// the one that they are read as, which `_Unsigned` may have made unsigned.
RowChange masking(Reading& reading, std::vector<double> missing, ScalarType type);

/// The positions along one axis: the centres of its voxels, or their edges.
struct Coordinates {
  std::int64_t count = 0;
  std::function<double(std::int64_t)> at;
  std::string unit;
};

/// Gives the coordinates of an array's axis, counted from the slowest, if it has any. It may throw Error.
using CoordinatesOf = std::function<std::optional<Coordinates>(std::size_t axis)>;

/// Places a volume that has its shape. Coordinates that cannot be used are a warning.
void place_by_coordinates(Reading& reading, std::string_view roles, const CoordinatesOf& coordinates_of);

}  // namespace voxloupe::io
