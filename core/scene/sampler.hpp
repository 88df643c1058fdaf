#pragma once

#include <array>

#include "core/volume/volume.hpp"

namespace voxloupe {

constexpr auto names_of(Filter) { return std::array{"point", "linear", "exact", "cubic"}; }
constexpr auto names_of(Address) { return std::array{"none", "wrap", "clamp", "mirror", "border"}; }
constexpr auto names_of(Space) { return std::array{"texel", "normalized", "world"}; }

/// The modes really in effect: as in CUDA, wrap and mirror act as clamp in texel space.
AddressModes effective_address(const Sampler& sampler);

/// Whether the texture is read with normalised coordinates, which world space needs to wrap or mirror.
bool reads_normalized(const Sampler& sampler);

glm::dmat4 texel_from_space(const Volume& volume, Space space);
glm::dmat4 world_from_space(const Volume& volume, Space space);
/// The map that takes the unit cube to a box of voxels.
glm::dmat4 world_from_box(const Volume& volume, const Box& box);

inline glm::dvec3 transform_point(const glm::dmat4& matrix, glm::dvec3 point) { return matrix * glm::dvec4(point, 1); }
inline glm::dvec3 transform_vector(const glm::dmat4& matrix, glm::dvec3 step) { return matrix * glm::dvec4(step, 0); }

}  // namespace voxloupe
