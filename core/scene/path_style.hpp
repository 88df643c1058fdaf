#pragma once

// How a picture is path traced. docs/light.md defines the medium and the lights.

#include <array>
#include <filesystem>
#include <memory>
#include <vector>

#include "core/support/host_device.hpp"

namespace voxloupe {

/// Linear radiance by longitude and latitude. The top row is towards +z, and the middle column towards -y.
struct SkyImage {
  std::filesystem::path path;
  glm::ivec2 size;
  std::vector<glm::vec3> pixels;
};

/// Studio has a rim light, and turns with the camera. Daylight is blue above the world's horizon, and brown below.
enum class SkyKind : std::uint8_t { Uniform, Studio, Daylight };
constexpr auto names_of(SkyKind) { return std::array{"uniform", "studio", "daylight"}; }

/// The light that comes from all around.
struct Sky {
  SkyKind kind = SkyKind::Studio;
  std::shared_ptr<const SkyImage> image;  // takes the kind's place
  double radiance = 0.22;                 // that scales either

  bool operator==(const Sky&) const = default;
};

/// A distant white light.
struct Sun {
  double azimuth = -52;  // in degrees, as the camera's
  double elevation = 36;
  bool follows_camera = true;  // so that the angles count from the eye: to its right, and above it
  double irradiance = 3.2;
  double width = 24;  // in degrees; a wider one casts softer shadows

  bool operator==(const Sun&) const = default;
};

struct PathStyle {
  bool enabled = false;
  int samples = 0;  // for each pixel; with 0, until the picture has converged
  int bounces = 6;
  Sky sky;
  Sun sun;
  double anisotropy = 0.2;  // Henyey and Greenstein's g
  double surface = 1;       // how strongly steep gradients act as surfaces
  double glow = 0;          // the radiance that a medium gives off, as a multiple of its colour
  double exposure = 0;      // in stops
  bool denoise = true;
  int seed = 0;

  bool operator==(const PathStyle&) const = default;
};

constexpr int kMostSamples = 1 << 20;
constexpr int kMostBounces = 4096;

enum class Lighting : std::uint8_t { Studio, Daylight, Glow };
constexpr auto names_of(Lighting) { return std::array{"studio", "daylight", "glow"}; }

/// Sets the lights, and how the medium takes them.
PathStyle with_lighting(PathStyle style, Lighting lighting);

}  // namespace voxloupe
