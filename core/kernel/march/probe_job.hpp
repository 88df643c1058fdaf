#pragma once

#include "core/kernel/march/scene.hpp"
#include "core/kernel/random.hpp"

namespace voxloupe {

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
