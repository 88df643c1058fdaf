#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "core/scene/camera.hpp"
#include "core/scene/layer.hpp"
#include "core/scene/path_style.hpp"
#include "core/scene/slice_plane.hpp"

namespace voxloupe {

/// What slices and 3D pictures have in common. The first layer, visible or not, gives the sampler's coordinates and
/// the box that the camera orbits; the others are aligned with it in the world.
struct Scene {
  std::vector<Layer> layers;
  Sampler sampler;
  glm::vec4 background{0, 0, 0, 1};  // premultiplied, as the pictures are; 0 leaves what is empty transparent
  std::vector<std::size_t> beside;   // hidden layers that another picture shows meanwhile, and that need their room
  bool twinned = false;              // another picture shows these layers meanwhile, through another sampler

  bool operator==(const Scene&) const = default;
};

struct SliceRequest {
  Scene scene;
  SlicePlane plane;
  Slab slab;
  glm::ivec2 size{1};
  float line_width = 1;  // of contours and label outlines, in pixels
  /// For the window. Where a pixel covers several voxels of a large pyramid, a stored level stands in for them; and
  /// what cannot be read is left out, and reported.
  bool preview = false;

  bool operator==(const SliceRequest&) const = default;
};

/// Surfaces are lit on the side that is seen.
struct Light {
  float ambient = 0.3F;
  float diffuse = 0.7F;
  float specular = 0.25F;

  bool operator==(const Light&) const = default;
};

/// Quick skips empty space, and shares values and normals among samples where the picture stays the same. EveryStep
/// only skips. Plain takes every sample and every normal, and is the yardstick for tests and benchmarks.
enum class Marching { Quick, EveryStep, Plain };

struct RenderStyle {
  RenderMode mode = RenderMode::Dvr;  // of the layers that have none of their own
  Light light;
  double step = 0.5;  // in the smallest spacing of any visible layer

  // Any of these three makes a picture take kRefinementPasses passes, each with its own fixed random numbers.
  bool jitter = false;  // of each ray's start and its place in the pixel, which removes bands and jagged edges
  bool shadows = false;
  bool occlusion = false;

  glm::dvec3 crop_low{0};  // the part that is drawn, in the first layer's normalised coordinates
  glm::dvec3 crop_high{1};
  bool show_plane = false;    // draws the slice inside the volume
  bool cut_at_plane = false;  // leaves out what lies on the eye's side of the plane
  Marching marching = Marching::Quick;

  glm::dvec2 key_light{0};  // in degrees to the right of the eye and above it; at 0 it is a headlight
  PathStyle path;

  /// Paths know no MIP.
  RenderMode mode_of(const Layer& layer) const {
    const RenderMode own = layer.mode.value_or(mode);
    return path.enabled && own == RenderMode::Mip ? RenderMode::Dvr : own;
  }
  bool cropped() const { return crop_low != glm::dvec3(0) || crop_high != glm::dvec3(1); }
  bool operator==(const RenderStyle&) const = default;
};

constexpr int kRefinementPasses = 24;

struct RenderRequest {
  Scene scene;
  Camera camera;
  RenderStyle style;
  SlicePlane plane;  // only its position and tilt matter, and only to show_plane and cut_at_plane
  glm::ivec2 size{1};
  /// For the window. It draws the best that is in memory and asks for the rest, where otherwise it would wait.
  bool preview = false;
  /// Of a frame that stands in for a larger picture: its pixels' size in that one's, whose detail it draws.
  double pixel_size = 1;

  bool operator==(const RenderRequest&) const = default;
};

/// Whether all visible layers are MIPs. Such a picture has no depth, and so no shadows.
inline bool is_projection(const RenderRequest& request) {
  return std::ranges::all_of(request.scene.layers, [&](const Layer& layer) {
    return !layer.visible || request.style.mode_of(layer) == RenderMode::Mip;
  });
}

}  // namespace voxloupe
