#pragma once

// The jobs that march rays. They have no `run`: each back end compiles the fragments of this folder for its own lanes,
// as README.md here explains.

#include <concepts>

#include "core/kernel/march/film.hpp"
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

/// Measures what some qualities do to the picture of a scene's only layer. Each probe follows a random ray up to a
/// random point that can show, and draws its last samples at every quality.
struct ProbeJob {
  static constexpr float kLongestLeadIn = 128;  // samples; enough to learn that a point is hidden
  static constexpr float kSamples = 8;
  /// Probes take turns: along each of the texture's axes, where flat features are met face on, and in any direction.
  static constexpr int kHeadings = 4;

  glm::ivec3 extent;
  glm::mat3 scene_from_texel;
  float lead_in;     // the most samples that a probe takes before its point
  int slot_count;    // of an atlas, in which points lie; 0 for a whole texture
  const Box* slots;  // without their padding
  glm::vec3 slot_size;
  int quality_count;
  const MarchQuality* qualities;
  glm::vec4* colors;  // a row of probes for each quality: the colour and the opacity that the last samples add
  MarchScene scene;   // neither cropped nor cut

  static VL_KERNEL float noise(float probe, int draw) {
    return unit_fraction(scramble(scramble(std::uint32_t(probe) + 1) + std::uint32_t(draw) * 0x9e3779b9U));
  }

  /// A random point in a macrocell that can show, and a w of 1; 0 where none was found.
  VL_KERNEL glm::vec4 point(float probe) const {
    constexpr int kTries = 48;
    const MarchLayer& layer = scene.layers[0];
    const MacrocellGrid& grid = layer.macrocells.grid;
    for (int draw = 3; draw <= 3 * kTries; draw += 3) {
      const glm::vec3 place(noise(probe, draw), noise(probe, draw + 1), noise(probe, draw + 2));
      glm::vec3 texel = place * layer.box.size;
      if (slot_count > 0) {
        // The faces between slots are edges that no ray of a picture meets.
        const glm::vec3 margin = glm::min(slot_size * 0.45F, 2 + kSamples * layer.step);
        const Box slot = slots[glm::min(int(noise(probe, -draw) * float(slot_count)), slot_count - 1)];
        texel = glm::vec3(slot.begin) + glm::mix(margin, slot_size - margin, place);
        if (glm::any(glm::greaterThan(texel, glm::vec3(slot.end)))) continue;
      }
      const glm::ivec3 macrocell = glm::min(texel * grid.inverse_size, 1.0F) * grid.size + grid.shift;
      if (layer.macrocells.distances[linear_index(macrocell, grid.count)] == 0) {
        return {scene_from_texel * (texel - layer.box.offset), 1};
      }
    }
    return glm::vec4(0);
  }

  /// A direction, and in w the phase of the samples. In an atlas it leads away from the middle of the point's slot, so
  /// that a lead-in of half a slot stays within that.
  VL_KERNEL glm::vec4 heading(float probe, glm::vec3 point) const {
    const int turn = int(probe) % kHeadings;
    const glm::vec2 random(noise(probe, 0), noise(probe, 1));
    glm::vec3 way =
        turn < 3 ? scene_from_texel * glm::vec3(unit_step(turn)) * (random.x < 0.5F ? 1.0F : -1.0F) : on_sphere(random);
    if (slot_count > 0) {
      const SceneBox& box = scene.layers[0].box;
      const glm::vec3 sides =
          2.0F * glm::step(0.5F, glm::fract((box.from_scene * point + box.offset) / slot_size)) - 1.0F;
      way = scene_from_texel * (glm::abs(box.from_scene * way) * sides);
    }
    return {glm::normalize(way), noise(probe, 2)};
  }
};

template <class Kernel>
concept MarchingJob = std::derived_from<Kernel, MarchBand> || std::same_as<Kernel, ProbeJob>;

/// The errors of some probes at one quality, against the first quality.
struct ProbeErrors {
  glm::vec3 sum;
  float squares;
  float opacity;
};

/// Sums a ProbeJob's results, so that little is left to download. Column x takes every extent.x-th probe.
struct ProbeErrorsJob {
  glm::ivec3 extent;
  int probe_count;
  const glm::vec4* colors;
  ProbeErrors* errors;

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    ProbeErrors total{};
    for (int probe = at.x; probe < probe_count; probe += extent.x) {
      const glm::vec3 error = colors[at.y * probe_count + probe] - colors[probe];
      total = {total.sum + error, total.squares + glm::dot(error, error), total.opacity + colors[probe].w};
    }
    errors[linear_index(at, extent)] = total;
  }
};

}  // namespace voxloupe
