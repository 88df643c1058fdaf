#pragma once

#include "core/kernel/march/jobs.hpp"
#include "core/kernel/tone_map.hpp"

namespace voxloupe {

/// The sky in texels of equal solid angle: rows run from the zenith down by equal heights, and columns by longitude.
struct SkyMap {
  static constexpr int kPicks = 1 << 14;

  glm::ivec2 size;
  const glm::vec4* texels;     // the radiance, and the density with which `picks` give a direction there
  const std::uint32_t* picks;  // texels, each as often as it stands out
  glm::mat3 from_scene;        // a rotation
  float radiance;              // that scales the texels
};

/// All that paths need besides the scene, for which a kernel's arguments have no room.
struct PathSetup {
  const std::uint32_t* majorants[kMaxLayers];  // see macrocells.hpp
  SkyMap sky;
  glm::vec3 to_sun;
  float sun_cosine;  // of its angular radius
  float sun_irradiance;
  float sky_share;  // of the shadow rays; the others go to the sun
  int bounces;
  float anisotropy;
  float surface;
  float glow;
  ToneMap tone_map;
  std::uint32_t seed;
};

/// Adds some paths for each pixel to a film: their radiance, and in alpha how many of them met anything.
struct PathJob : MarchBand {
  const PathSetup* setup;
  int first_sample;
  int sample_count;
};

}  // namespace voxloupe
