#pragma once

#include <cuda_fp16.h>

#include <type_traits>

#include "core/kernel/texture_view.hpp"

namespace voxloupe {

/// The Unit of core/kernel/texture_view.hpp: the GPU's own.
struct HardwareUnit {
  /// Integers are read as they are here, since a normalised float cannot tell -32768 from -32767.
  template <class Value>
  static __device__ __forceinline__ Value unfiltered(const TextureView& view, cudaTextureObject_t object, glm::vec3 p) {
    const bool integer = is_integer(view.type);
    const auto stored = [&](float bits) { return integer ? float(__float_as_int(bits)) : bits; };
    if constexpr (std::is_same_v<Value, float>) {
      return stored(tex3D<float>(object, p.x, p.y, p.z));
    } else {
      const float4 v = tex3D<float4>(object, p.x, p.y, p.z);
      return {stored(v.x), stored(v.y), stored(v.z), stored(v.w)};
    }
  }

  template <class Value>
  static __device__ __forceinline__ Value texel(const TextureView& view, glm::ivec3 index) {
    return unfiltered<Value>(view, view.texels, glm::vec3(index) + 0.5F);
  }

  static __device__ __forceinline__ glm::vec4 point(const TextureView& view, glm::vec3 p) {
    return unfiltered<glm::vec4>(view, view.point, p);
  }

  static __device__ __forceinline__ glm::vec4 linear(const TextureView& view, glm::vec3 p) {
    const float4 v = tex3D<float4>(view.linear, p.x, p.y, p.z);
    if (!is_integer(view.type)) return {v.x, v.y, v.z, v.w};
    const auto stored = [&](float part) {
      return stored_from_level(view.type, rintf(part * filter_levels(view.type)));
    };
    if (view.channels == 1) return {stored(v.x), 0, 0, 0};
    return {stored(v.x), stored(v.y), stored(v.z), stored(v.w)};
  }

  static __device__ __forceinline__ void store(const TextureView& view, glm::ivec3 at, float value) {
    write(view, at, value);
  }

  static __device__ __forceinline__ void store(const TextureView& view, glm::ivec3 at, glm::vec4 value) {
    if (view.type == ScalarType::F32) {
      store_channels<float, float2, float4>(view, at, value, [](float part) { return part; });
    } else if (view.type == ScalarType::U8 || view.type == ScalarType::I8) {
      store_channels<unsigned char, uchar2, uchar4>(view, at, value, [](float part) { return int(part); });
    } else {
      store_channels<unsigned short, ushort2, ushort4>(view, at, value, [&](float part) {
        return view.type == ScalarType::F16 ? int(__half_as_ushort(__float2half(part))) : int(part);
      });
    }
  }

 private:
  template <class Texel>
  static __device__ __forceinline__ void write(const TextureView& view, glm::ivec3 at, Texel texel) {
    surf3Dwrite(texel, view.surface, at.x * int(sizeof(Texel)), at.y, at.z);
  }

  template <class One, class Two, class Four, class Convert>
  static __device__ __forceinline__ void store_channels(const TextureView& view, glm::ivec3 at, glm::vec4 v,
                                                        Convert bits) {
    if (view.channels == 1) {
      write(view, at, One(bits(v.x)));
    } else if (view.channels == 2) {
      write(view, at, Two{One(bits(v.x)), One(bits(v.y))});
    } else {
      write(view, at, Four{One(bits(v.x)), One(bits(v.y)), One(bits(v.z)), One(bits(v.w))});
    }
  }
};

}  // namespace voxloupe
