// Highway includes this once for each target.
#if defined(VOXLOUPE_PACKET_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOXLOUPE_PACKET_INL
#undef VOXLOUPE_PACKET_INL
#else
#define VOXLOUPE_PACKET_INL
#endif

#include "core/backend/cpu/vector/lanes-inl.hpp"
#include "core/kernel/march_jobs.hpp"

HWY_BEFORE_NAMESPACE();
namespace voxloupe::HWY_NAMESPACE {

constexpr int kPacketWidth = kLanes < 4 ? kLanes : 4;

template <class Function>
HWY_INLINE Floats each_lane(Function value) {
  float values[kLanes];
  for (int lane = 0; lane < kLanes; ++lane) values[lane] = float(value(lane));
  return hn::LoadU(kFloats, values);
}

/// The rays through a small block of pixels. Lanes past the picture's edge have no samples.
struct PixelBlock {
  glm::ivec3 pixels[kLanes];
  Ray rays[kLanes];
  int sheets[kLanes];
  bool has_samples = false;
  bool has_parts = false;  // some ray crosses the slice plane, or starts on a cut

  PixelBlock(const MarchPass& pass, glm::ivec2 corner) {
    for (int lane = 0; lane < kLanes; ++lane) {
      pixels[lane] = {corner + glm::ivec2(lane % kPacketWidth, lane / kPacketWidth), 0};
      rays[lane] = pass.grid.ray(pass.scene, pixels[lane]);
      if (!in_picture(pass, lane)) rays[lane].count = 0;
      sheets[lane] = pass.sheet_sample(rays[lane]);
      has_samples = has_samples || rays[lane].count > 0;
      has_parts = has_parts || sheets[lane] >= 0 || rays[lane].face_cosine >= 0;
    }
  }

  bool in_picture(const MarchPass& pass, int lane) const {
    return pixels[lane].x < pass.extent.x && pixels[lane].y < pass.extent.y;
  }
};

/// ScalarRay and Bricks, for a ray in each lane. Samples are counted in floats, and each lane is at its own.
template <bool kFloat>
struct Packet {
  const MarchLayer& layer;
  Texels texels;
  float intercept;
  Points origin, step, inverse_step, direction;

  Packet(const MarchScene& scene, const PixelBlock& block)
      : layer(scene.layers[0]),
        texels(layer.field.texture),
        intercept(layer.field.intercept - layer.field.slope * float(texels.bias)) {
    Points start;
    for (int a = 0; a < 3; ++a) {
      start.axes[a] = each_lane([&](int lane) { return block.rays[lane].origin[a]; });
      direction.axes[a] = each_lane([&](int lane) { return block.rays[lane].step[a]; }) * floats(1 / scene.step);
    }
    const glm::mat3 rows = glm::transpose(layer.box.from_scene);
    for (int a = 0; a < 3; ++a) {
      origin.axes[a] = dot(start, rows[a]) + floats(layer.box.offset[a]);
      step.axes[a] = dot(direction, rows[a] * scene.step);
      const Floats size = floats(1) / hn::Max(hn::Abs(step.axes[a]), floats(1e-12F));
      inverse_step.axes[a] = hn::IfThenElse(step.axes[a] < floats(0), hn::Neg(size), size);
    }
  }

  static HWY_INLINE Floats dot(const Points& v, glm::vec3 w) {
    return v.axes[0] * floats(w.x) + v.axes[1] * floats(w.y) + v.axes[2] * floats(w.z);
  }

  HWY_INLINE Points at(Floats sample) const {
    return {{hn::MulAdd(step.axes[0], sample, origin.axes[0]), hn::MulAdd(step.axes[1], sample, origin.axes[1]),
             hn::MulAdd(step.axes[2], sample, origin.axes[2])}};
  }

  /// Eight texels, and a point's place among them. At the last texel of an axis, it is the cell before with a share
  /// of 1.
  struct Cell {
    Addresses corner;
    Points share;
    Mask inner;  // the cells on every side are in the texture too
  };

  HWY_INLINE Cell cell_at(const Points& p) const {
    Ints offset = ints(0);
    Points share;
    Mask inner = hn::FirstN(kFloats, kLanes);
    VL_UNROLL
    for (int a = 0; a < 3; ++a) {
      const auto last = float(texels.size[a] - 1);
      const Floats position = limited(p.axes[a] - floats(0.5F), last);
      const Floats lower = hn::Min(hn::Floor(position), floats(last - 1));
      offset += to_ints(lower) * ints(texels.stride[a]);
      share.axes[a] = position - lower;
      inner = hn::And(inner, hn::And(lower > floats(0), lower < floats(last - 1)));
    }
    return {{texels.voxels, offset}, share, inner};
  }

  /// A neighbour of weight 0 is left out, since it may be NaN.
  static HWY_INLINE Floats between(Floats a, Floats b, Floats share) {
    if constexpr (!kFloat) return mix(a, b, share);
    return hn::IfThenElse(share == floats(0), a, hn::IfThenElse(share == floats(1), b, mix(a, b, share)));
  }

  HWY_INLINE Floats row(const Cell& cell, std::ptrdiff_t shift) const {
    const Pair<Floats> pair = texels.pair<kFloat>(
        cell.corner.words(shift), [&]() HWY_ATTR { return cell.corner.words(shift + texels.stride.x); });
    return between(pair.left, pair.right, cell.share.axes[0]);
  }

  /// Trilinear, in the cell that is `shift` bytes on.
  HWY_INLINE Floats blend(const Cell& cell, std::ptrdiff_t shift = 0) const {
    const std::ptrdiff_t far = shift + texels.stride.z;
    return between(between(row(cell, shift), row(cell, shift + texels.stride.y), cell.share.axes[1]),
                   between(row(cell, far), row(cell, far + texels.stride.y), cell.share.axes[1]), cell.share.axes[2]);
  }

  HWY_INLINE Floats value(Floats sample) const {
    return hn::MulAdd(blend(cell_at(at(sample))), floats(layer.field.slope), floats(intercept));
  }

  /// Central differences. Away from the faces, their six cells share the point's addresses and shares.
  HWY_INLINE Points differences_at(const Points& p) const {
    const Cell cell = cell_at(p);
    Points differences;
    if (hn::AllTrue(kFloats, cell.inner)) {
      VL_UNROLL
      for (int a = 0; a < 3; ++a) differences.axes[a] = blend(cell, texels.stride[a]) - blend(cell, -texels.stride[a]);
      return differences;
    }
    for (int a = 0; a < 3; ++a) {
      Points ahead = p;
      Points behind = p;
      ahead.axes[a] += floats(1);
      behind.axes[a] -= floats(1);
      differences.axes[a] = blend(cell_at(ahead)) - blend(cell_at(behind));
    }
    return differences;
  }

  HWY_INLINE Floats cosine(Floats sample) const {
    const Points differences = differences_at(at(sample));
    Floats along = floats(0);
    Floats square = floats(1e-30F);
    VL_UNROLL
    for (int a = 0; a < 3; ++a) {
      const Floats gradient = dot(differences, layer.box.from_scene[a] * (layer.field.slope * layer.gradient_scale));
      along = hn::MulAdd(gradient, direction.axes[a], along);
      square = hn::MulAdd(gradient, gradient, square);
    }
    return limited(hn::Abs(along) / hn::Sqrt(square), 1);
  }

  /// Leaps until each open lane is in a brick that can show, and closes those that reach their end. `reach_at` tells
  /// from bricks' indices how far around them nothing shows: -1 for a brick that does.
  template <class Reach>
  HWY_INLINE bool leap_ahead(Floats& sample, Floats end, Mask& open, Reach reach_at) const {
    const BrickGrid& grid = layer.bricks.grid;
    while (true) {
      open = hn::And(open, sample < end);
      if (!any(open)) return false;
      const Points p = at(sample);
      Points brick;
      VL_UNROLL
      for (int a = 0; a < 3; ++a)
        brick.axes[a] = hn::Floor(limited(p.axes[a] * floats(grid.inverse_edge), grid.last[a]));
      const Ints rows = to_ints(brick.axes[2]) * ints(grid.count.y) + to_ints(brick.axes[1]);
      const Floats reach = to_floats(reach_at(rows * ints(grid.count.x) + to_ints(brick.axes[0])));
      const Mask leaps = hn::And(open, reach >= floats(0));
      if (!any(leaps)) return true;
      Floats exit = floats(INFINITY);
      VL_UNROLL
      for (int a = 0; a < 3; ++a) {
        const Floats ahead =
            brick.axes[a] + hn::IfThenElse(step.axes[a] < floats(0), hn::Neg(reach), reach + floats(1));
        exit = hn::Min(exit, (ahead * floats(float(grid.edge)) - origin.axes[a]) * inverse_step.axes[a]);
      }
      sample = hn::IfThenElse(leaps, hn::Max(hn::Ceil(exit), sample + floats(1)), sample);
    }
  }
};

}  // namespace voxloupe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
