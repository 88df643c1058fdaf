#include "core/backend/cpu/simulated_unit.hpp"

#include "core/kernel/linear_filter.hpp"

namespace voxloupe {

glm::vec4 simulate_linear(const TextureView& view, glm::vec3 p) {
  const Footprint cell = linear_footprint(view, p);
  return with_texel_type(view.type, [&](auto zero) {
    const auto* texels = reinterpret_cast<const decltype(zero)*>(view.voxels);
    glm::vec4 result(0);
    for (int c = 0; c < view.channels; ++c) {
      float values[8];
      VL_UNROLL
      for (int corner = 0; corner < 8; ++corner) {
        const glm::ivec3 texel = cell.texel(corner);
        values[corner] =
            is_border(texel) ? view.border : float(texels[linear_index(texel, view.size) * view.channels + c]);
      }
      result[c] = blend_corners(cell, values, view.type);
    }
    return result;
  });
}

}  // namespace voxloupe
