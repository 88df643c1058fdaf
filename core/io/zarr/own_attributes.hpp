// What `convert` keeps of a volume that OME-Zarr cannot say, in an attribute that other programs ignore.
#pragma once

#include "core/io/zarr/json.hpp"
#include "core/volume/volume.hpp"

namespace voxloupe::io::zarr {

constexpr const char* kOwnAttribute = "voxloupe";

/// The scale and translation that OME-Zarr is given for a geometry: its spacing and origin, without its directions.
glm::dmat4 without_directions(const Geometry& geometry);

Json own_attributes(const Volume& volume);
/// Gives a volume, at any of its levels, what own_attributes kept. It ignores what is damaged.
void apply_own_attributes(const Json& attributes, Volume& volume);

}  // namespace voxloupe::io::zarr
