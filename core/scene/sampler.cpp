#include "core/scene/sampler.hpp"

#include <algorithm>

namespace voxloupe {
namespace {

bool repeats(Address mode) { return mode == Address::Wrap || mode == Address::Mirror; }

}  // namespace

AddressModes effective_address(const Sampler& sampler) {
  AddressModes modes = sampler.address;
  if (sampler.space == Space::Texel) std::ranges::replace_if(modes, repeats, Address::Clamp);
  return modes;
}

bool reads_normalized(const Sampler& sampler) {
  return sampler.space == Space::Normalized || std::ranges::any_of(effective_address(sampler), repeats);
}

glm::dmat4 texel_from_space(const Volume& volume, Space space) {
  if (space == Space::World) return glm::inverse(volume.geometry.world_from_texel());
  glm::dmat4 matrix(1);
  if (space == Space::Normalized) {
    for (int axis = 0; axis < 3; ++axis) matrix[axis][axis] = volume.layout.dims[axis];
  }
  return matrix;
}

glm::dmat4 world_from_space(const Volume& volume, Space space) {
  return space == Space::World ? glm::dmat4(1) : volume.geometry.world_from_texel() * texel_from_space(volume, space);
}

glm::dmat4 world_from_box(const Volume& volume, const Box& box) {
  glm::dmat4 matrix = volume.geometry.world_from_texel();
  matrix[3] = matrix * glm::dvec4(box.begin, 1);
  for (int axis = 0; axis < 3; ++axis) matrix[axis] *= box.size()[axis];
  return matrix;
}

}  // namespace voxloupe
