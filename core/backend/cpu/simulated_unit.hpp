#pragma once

#include <type_traits>

#include "core/kernel/footprint.hpp"

namespace voxloupe {

/// What the GPU's texture unit returns under linear filtering, in stored values.
glm::vec4 simulate_linear(const TextureView& view, glm::vec3 p);

/// Calls `function` with a zero of the texture's type.
template <class Function>
VL_KERNEL auto with_texel_type(ScalarType type, Function function) {
  if (type == ScalarType::F32) return function(float{});
  if (type == ScalarType::U8) return function(std::uint8_t{});
  if (type == ScalarType::I16) return function(std::int16_t{});
  if (type == ScalarType::U16) return function(std::uint16_t{});
  return type == ScalarType::I8 ? function(std::int8_t{}) : function(Half{});
}

/// The Unit of core/kernel/texture_view.hpp, in host memory.
struct SimulatedUnit {
  template <class Value>
  static VL_KERNEL Value texel(const TextureView& view, glm::ivec3 index) {
    const std::size_t first = linear_index(index, view.size) * view.channels;
    return with_texel_type(
        view.type, [&](auto zero) __attribute__((always_inline)) {
          const auto* texel = reinterpret_cast<const decltype(zero)*>(view.voxels) + first;
          if constexpr (std::is_same_v<Value, float>) {
            return float(texel[0]);
          } else {
            if (view.channels == 1) return glm::vec4(float(texel[0]), 0, 0, 0);
            if (view.channels == 2) return glm::vec4(float(texel[0]), float(texel[1]), 0, 0);
            return glm::vec4(float(texel[0]), float(texel[1]), float(texel[2]), float(texel[3]));
          }
        });
  }

  static VL_KERNEL glm::vec4 point(const TextureView& view, glm::vec3 p) {
    const glm::ivec3 index = point_texel(view, p);
    return is_border(index) ? glm::vec4(0) : texel<glm::vec4>(view, index);
  }

  static VL_KERNEL glm::vec4 linear(const TextureView& view, glm::vec3 p) { return simulate_linear(view, p); }

  static VL_KERNEL void store(const TextureView& view, glm::ivec3 index, float value) {
    reinterpret_cast<float*>(view.voxels)[linear_index(index, view.size)] = value;
  }

  static VL_KERNEL void store(const TextureView& view, glm::ivec3 index, glm::vec4 value) {
    const std::size_t first = linear_index(index, view.size) * view.channels;
    with_texel_type(view.type, [&](auto zero) {
      using T = decltype(zero);
      for (int c = 0; c < view.channels; ++c) reinterpret_cast<T*>(view.voxels)[first + c] = T(value[c]);
    });
  }
};

}  // namespace voxloupe
