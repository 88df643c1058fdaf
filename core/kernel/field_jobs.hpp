#pragma once

// Field operations that work voxel by voxel, from one texture into another.

#include "core/kernel/atomics.hpp"
#include "core/kernel/field.hpp"
#include "core/volume/label_grid.hpp"

namespace voxloupe {

struct VoxelJob {
  glm::ivec3 extent;
  Field field;
  TextureView out;

  template <class Unit>
  VL_KERNEL glm::vec4 real_at(glm::ivec3 at) const {
    return real_values(field, addressed_texel<Unit>(field, at));
  }
};

/// Makes one value of each voxel's channels.
struct ReduceJob : VoxelJob {
  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    Unit::store(out, at, shown_values(field, Unit::template texel<glm::vec4>(field.texture, at)).x);
  }
};

struct CropJob : VoxelJob {
  glm::ivec3 corner;

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    Unit::store(out, at, Unit::template texel<glm::vec4>(field.texture, corner + at));
  }
};

/// What an operation's rule sees of a voxel.
template <class Unit>
struct Neighbourhood {
  const Field& field;
  const glm::mat3& voxel_from_world;
  glm::ivec3 place;

  /// The real values of the voxel that lies `offset` away. Past the ends, the address modes hold.
  VL_KERNEL glm::vec4 at(glm::ivec3 offset) const {
    return real_values(field, addressed_texel<Unit>(field, place + offset));
  }

  /// How many voxels apart the two neighbours along an axis are: 2, or fewer where clamping holds one back.
  VL_KERNEL int span(int axis) const {
    const Address mode = field.texture.address[axis];
    if (mode != Address::None && mode != Address::Clamp) return 2;
    return int(place[axis] > 0) + int(place[axis] < field.texture.size[axis] - 1);
  }
};

template <class Kind>
concept VoxelRule = requires(const Kind& kind, const Neighbourhood<void>& voxel) { kind.value(voxel); };

template <class Rule>
struct RuleJob : VoxelJob {
  static_assert(std::is_trivially_copyable_v<Rule>, "a rule's arguments are copied to the GPU as they are");

  Rule rule;
  glm::mat3 voxel_from_world;

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    Unit::store(out, at, rule.value(Neighbourhood<Unit>{field, voxel_from_world, at}));
  }
};

struct MaterialJob : VoxelJob {
  const float* levels;
  int level_count;

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    const glm::vec4 value = real_at<Unit>(at);
    glm::vec4 label(0);
    for (int i = 0; i < level_count; ++i) label += glm::vec4(glm::lessThan(value, glm::vec4(levels[i])));
    Unit::store(out, at, label);
  }
};

/// The labels of a NonfiniteJob.
constexpr int kNanLabel = 1;
constexpr int kInfinityLabel = 2;

/// Labels the voxels whose shown values are not finite, as a slice tells them apart.
struct NonfiniteJob : VoxelJob {
  unsigned* found;  // if it is not null, it is set to 1 where there is any, and nothing else is written

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    const glm::vec4 shown = shown_values(field, Unit::template texel<glm::vec4>(field.texture, at));
    const int label = is_finite(shown) ? 0 : glm::any(glm::notEqual(shown, shown)) ? kNanLabel : kInfinityLabel;
    if (found == nullptr) {
      Unit::store(out, at, glm::vec4(float(label)));
    } else if (label != 0) {
      store_shared(found, 1U);
    }
  }
};

/// Copies the voxels whose centres lie in a label that shows, and gives the others `fill`.
struct MaskJob : VoxelJob {
  Field labels;
  LabelPlacement placement;
  const float* listed;  // with `only`, as in LabelChoice
  int listed_count;
  bool only;
  float fill;  // a stored value

  VL_KERNEL bool is_listed(float label) const {
    const float* first = listed;
    for (int count = listed_count; count > 1; count -= count / 2) first += first[count / 2] <= label ? count / 2 : 0;
    return listed_count > 0 && *first == label;
  }

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    const glm::ivec3 place = placement.nearest(at);
    const glm::ivec3 within = glm::clamp(place, glm::ivec3(0), labels.texture.size - 1);
    const glm::vec4 texel = Unit::template texel<glm::vec4>(labels.texture, within);
    const float label = rintf(shown_values(labels, texel).x);
    const bool shows = place == within && is_finite(label) && label != 0 && is_listed(label) == only;
    Unit::store(out, at, shows ? Unit::template texel<glm::vec4>(field.texture, at) : glm::vec4(fill));
  }
};

struct SubtractJob : VoxelJob {
  Field other;
  bool spreads;  // the other's one value is taken from every channel, and not only from a real part
  bool same_grid;
  glm::mat4 other_from_texel;

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    const glm::vec3 p = other_from_texel * glm::vec4(glm::vec3(at) + 0.5F, 1);
    glm::vec4 taken(NAN);
    if (same_grid) {
      taken = shown_values(other, Unit::template texel<glm::vec4>(other.texture, at));
    } else if (!is_empty(other, p)) {
      taken = sample_field<Unit>(other, p);
    }
    Unit::store(out, at, real_at<Unit>(at) - (spreads ? glm::vec4(taken.x) : taken));
  }
};

}  // namespace voxloupe
