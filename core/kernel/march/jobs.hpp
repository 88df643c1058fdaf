#pragma once

// The jobs that march rays. They have no `run`: each back end compiles the fragments of this folder for its own lanes,
// as README.md here explains.

#include <concepts>

#include "core/kernel/march/film.hpp"
#include "core/kernel/march/probe_job.hpp"
#include "core/kernel/march/scene.hpp"
#include "core/kernel/random.hpp"

namespace voxloupe {

/// What the jobs that draw a part of a picture have in common. Their buffers begin at its corner.
struct MarchBand {
  glm::ivec3 extent;
  glm::ivec2 corner;
  int row_length;                    // of the whole picture
  const std::uint32_t* plane_image;  // the slice plane as the camera sees it; null where it is not shown
  FilmView film;
  RayGrid grid;
  bool plain;  // the plain march draws it
  MarchScene scene;

  VL_KERNEL std::size_t index(float x, float y) const { return std::size_t(int(y)) * row_length + int(x); }

  /// From 0 to 1: unrelated from pixel to pixel, and evenly spread over the passes. `dimension` is below 6.
  VL_KERNEL float noise(float x, float y, int dimension) const {
    const glm::uvec2 pixel = corner + glm::ivec2(x, y);
    const std::uint32_t hash = scramble(pixel.x * 0x9e3779b1U + pixel.y * 0x85ebca77U + dimension);
    // The fractional parts of the roots of small primes.
    constexpr std::uint32_t kStrides[] = {0x9e3779b9U, 0x6a09e667U, 0xbb67ae85U, 0xa54ff53aU, 0x510e527fU, 0x9b05688cU};
    return unit_fraction(hash + kStrides[dimension] * std::uint32_t(grid.pass));
  }

  /// Where the slice is dark it is translucent, so that its air does not hide the volume.
  VL_KERNEL glm::vec4 plane_color(float x, float y) const {
    const glm::vec4 color = unpack_color(plane_image[index(x, y)]);
    return color * glm::mix(0.35F, 1.0F, saturate_unit(greatest(color) * 8));
  }
};

/// Composites the layers along each ray.
struct CompositeJob : MarchBand {};

/// Draws a picture whose layers are all MIPs. They have no depth, and cover each other as in a slice.
struct ProjectJob : MarchBand {
  /// The channels of one texture are searched together, be they one layer's colours or successive layers.
  struct Search {
    enum class Kind : std::uint8_t { Alone, Leads, Follows };

    Kind kind;
    std::int8_t owners[4];  // of a layer that leads: the layer that each channel is searched for, or -1
  };

  Search searches[kMaxLayers];
};

/// Darkens what a CompositeJob drew by shadows and ambient occlusion.
struct ShadowJob : MarchBand {
  const glm::vec4* unshadowed;
  const float* depths;
  glm::vec3 to_light;
  float shadow_strength;
  float occlusion_strength;
  float occlusion_reach;
};

template <class Kernel>
concept MarchingJob = std::derived_from<Kernel, MarchBand> || std::same_as<Kernel, ProbeJob>;

}  // namespace voxloupe
