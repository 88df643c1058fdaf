#include "core/volume/phantoms.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/volume/head_phantom.hpp"
#include "core/volume/memory_source.hpp"

namespace voxloupe {
namespace {

using std::numbers::pi_v;

/// A volume centred on the world's origin, filled with `value(position in the world, voxel)`.
template <class T, class Function>
Volume generate(glm::ivec3 dims, ScalarType type, double spacing, Function value) {
  Volume volume{.layout = {dims, type, 1}};
  const glm::dvec3 origin = (1.0 - glm::dvec3(dims)) * (spacing / 2);
  volume.geometry.world_from_voxel = glm::dmat4(glm::dmat3(spacing));
  volume.geometry.world_from_voxel[3] = glm::dvec4(origin, 1);
  auto memory = std::make_shared<MemorySource>(volume.layout);
  tbb::parallel_for(0, dims.z, [&](int z) {
    T* out = reinterpret_cast<T*>(memory->data()) + voxel_count({dims.x, dims.y, z});
    for (int y = 0; y < dims.y; ++y) {
      for (int x = 0; x < dims.x; ++x) {
        *out++ = T(value(glm::vec3(origin) + glm::vec3(x, y, z) * float(spacing), glm::ivec3(x, y, z)));
      }
    }
  });
  volume.source = std::move(memory);
  return volume;
}

/// Marschner and Lobb's test signal (1994), with their frequency of 6 and weight of 0.25.
float marschner_lobb(glm::vec3 p, glm::ivec3 /*voxel*/) {
  const float ripple = std::cos(12 * pi_v<float> * std::cos(pi_v<float> * std::hypot(p.x, p.y) / 2));
  return (1 - std::sin(pi_v<float> * p.z / 2) + 0.25F * (1 + ripple)) / 2.5F;
}

/// Two linked rings and a ball; negative inside.
float signed_distance(glm::vec3 p, glm::ivec3 /*voxel*/) {
  const auto ring = [](float u, float v, float w) { return std::hypot(std::sqrt(u * u + v * v) - 25, w) - 8; };
  return std::min({ring(p.x + 13, p.y, p.z), ring(p.x - 13, p.z, p.y), glm::distance(p, {30, 36, 0}) - 13});
}

/// A chequerboard that brightens along x, with a bright corner and arms along x and y that tell the axes apart.
int texel_pattern(glm::vec3 /*position*/, glm::ivec3 voxel) {
  if (voxel.y == 0 && voxel.x < 4) return 255;
  if (voxel.x == 0 && voxel.y < 2) return 255;
  return (voxel.x + voxel.y + voxel.z) % 2 == 0 ? 4 * voxel.y : 90 + 8 * voxel.x + 3 * voxel.z;
}

Volume unnamed(Phantom phantom) {
  switch (phantom) {
    case Phantom::Head:
      break;
    case Phantom::MarschnerLobb:
      return generate<float>(glm::ivec3(41), ScalarType::F32, 0.05, marschner_lobb);
    case Phantom::DistanceField:
      return generate<float>({128, 112, 96}, ScalarType::F32, 1, signed_distance);
    case Phantom::TexelPattern:
      return generate<std::uint8_t>({12, 9, 7}, ScalarType::U8, 1, texel_pattern);
  }
  constexpr float kSpacing = 1.4F;
  Volume head = generate<std::int16_t>({128, 160, 176}, ScalarType::I16, kSpacing, [](glm::vec3 p, glm::ivec3) {
    return std::lrint(head_hounsfield(p, kSpacing));
  });
  head.geometry.oriented = true;
  head.geometry.unit = "mm";
  return head;
}

}  // namespace

Volume make_phantom(Phantom phantom) {
  Volume volume = unnamed(phantom);
  volume.name = std::string(name_of(phantom)) + " phantom";
  return volume;
}

}  // namespace voxloupe
