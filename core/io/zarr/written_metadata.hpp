// The metadata that describe a written pyramid as OME-Zarr 0.4.
#pragma once

#include "core/io/zarr/json.hpp"
#include "core/io/zarr/pyramid_plan.hpp"

namespace voxloupe::io::zarr {

constexpr int kBloscLevel = 3;

/// The arrays' axes, slowest first: "zyx", after "t" and "c" where there are several frames or channels.
std::string written_axes(const Volume& volume);

/// The .zarray of a level whose values are of `type`.
Json array_metadata(const Volume& volume, ScalarType type, const PlannedLevel& level);
/// The .zattrs of the image, whose levels have the paths 0, 1 and so on. `coarsest` has the last one's voxels.
Json image_attributes(const Volume& volume, const std::vector<PlannedLevel>& levels, const Volume& coarsest);

}  // namespace voxloupe::io::zarr
