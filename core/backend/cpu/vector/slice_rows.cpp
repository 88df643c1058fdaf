#include "core/backend/cpu/simulated_unit.hpp"
#include "core/backend/cpu/vector/vector_jobs.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/backend/cpu/vector/slice_rows.cpp"
#include <hwy/foreach_target.h>

#include "core/backend/cpu/vector/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace voxloupe::HWY_NAMESPACE {
namespace {

/// A point in 512ths of a texel.
struct FixedPoints {
  Ints axes[3];
};

template <bool kFloat>
HWY_INLINE Floats point_filter(const Texels& texels, const FixedPoints& p) {
  Ints offset = ints(0);
  VL_UNROLL
  for (int a = 0; a < 3; ++a) {
    offset += hn::Min(hn::ShiftRight<9>(p.axes[a]), ints(texels.size[a] - 1)) * ints(texels.stride[a]);
  }
  if constexpr (kFloat) return hn::BitCast(kFloats, gather_bits(texels.voxels, offset));
  return to_floats(texels.integers(gather_bits(texels.voxels, offset)).left - ints(texels.bias));
}

/// linear_footprint and simulate_linear, under clamping. The sum of 256ths of 16 bits is exact in a float.
template <bool kFloat>
HWY_INLINE Floats linear_filter(const Texels& texels, const FixedPoints& p) {
  Ints offset = ints(0);
  Ints fraction[3];
  Ints to_upper[3];
  VL_UNROLL
  for (int a = 0; a < 3; ++a) {
    const Ints q = hn::Clamp(hn::ShiftRight<1>(p.axes[a] - ints(255)), ints(0), ints((texels.size[a] - 1) * 256));
    offset += hn::ShiftRight<8>(q) * ints(texels.stride[a]);
    fraction[a] = hn::And(q, ints(255));
    to_upper[a] = hn::IfThenElseZero(fraction[a] > ints(0), ints(texels.stride[a]));
  }
  const Floats fx = to_floats(fraction[0]) * floats(1.0F / 256);
  const Floats fy = to_floats(fraction[1]) * floats(1.0F / 256);
  const auto pair_at = [&](Ints left) HWY_ATTR {
    return texels.pair<kFloat>(gather_bits(texels.voxels, left),
                               [&]() HWY_ATTR { return gather_bits(texels.voxels, left + to_upper[0]); });
  };
  Floats sum = floats(0);
  VL_UNROLL
  for (int z = 0; z < 2; ++z) {
    const Floats layer = to_floats(z == 0 ? ints(256) - fraction[2] : fraction[2]);
    const Floats right = hn::Floor(hn::MulAdd(layer, fx, floats(0.5F)));
    const Floats left = layer - right;
    const Floats upper_right = hn::Floor(hn::MulAdd(right, fy, floats(0.5F)));
    const Floats upper_left = hn::Floor(hn::MulAdd(left, fy, floats(127.0F / 256)));
    const Ints row = z == 0 ? offset : offset + to_upper[2];
    const Pair<Floats> lower = pair_at(row);
    const Pair<Floats> upper = pair_at(row + to_upper[1]);
    sum += lower.left * (left - upper_left) + lower.right * (right - upper_right) + upper.left * upper_left +
           upper.right * upper_right;
  }
  if constexpr (kFloat) return sum * floats(1.0F / 256);
  if (texels.bits == 8) return to_floats(hn::ShiftRight<8>(to_ints(sum) * ints(257) + ints(128))) / floats(257);
  return to_floats(hn::Max(hn::ShiftRight<8>(to_ints(sum) + ints(128)) - ints(texels.bias), ints(-32767)));
}

template <bool kFloat>
void draw_rows(const ScalarSliceJob& job, const Box& tile) {
  const Field& field = job.layer.field;
  const FieldPlane& plane = job.layer.plane;
  const Paint& paint = job.layer.paint;
  const Texels texels(field.texture);
  for (int y = tile.begin.y; y < tile.end.y; ++y) {
    const glm::vec2 start = offset_from_center({0, y}, job.extent);
    const glm::vec3 row_center = plane.at({0, start.y});
    std::uint32_t* row = job.pixels + linear_index({0, y, 0}, job.extent);
    int x = tile.begin.x;
    for (; x + kLanes <= tile.end.x; x += kLanes) {
      const Floats aside = hn::Iota(kFloats, start.x + float(x));
      Mask inside = hn::FirstN(kFloats, kLanes);
      FixedPoints fixed;
      VL_UNROLL
      for (int a = 0; a < 3; ++a) {
        const Floats p = hn::MulAdd(aside, floats(plane.x_delta[a]), floats(row_center[a]));
        const Floats within = limited(p, float(texels.size[a]));
        if (field.texture.address[a] == Address::None) inside = hn::And(inside, p == within);
        fixed.axes[a] = to_ints(within * floats(512));
      }
      Ints colors = ints(std::int32_t(job.background));
      if (any(inside)) {
        const Floats stored =
            field.filter == Filter::Point ? point_filter<kFloat>(texels, fixed) : linear_filter<kFloat>(texels, fixed);
        const Floats value = hn::MulAdd(stored, floats(field.slope), floats(field.intercept));
        if (any(hn::AndNot(finite(value), inside))) break;
        const Floats place = limited((value - floats(paint.low)) * floats(paint.inverse_width), 1);
        const Ints shade = to_ints(hn::MulAdd(place, floats(kPaletteSize - 1), floats(0.5F)));
        const Ints entry = paint.inverted ? ints(kPaletteSize - 1) - shade : shade;
        colors =
            hn::IfThenElse(hn::RebindMask(kInts, inside), gather_bits(paint.palette, hn::ShiftLeft<2>(entry)), colors);
      }
      hn::StoreU(colors, kInts, reinterpret_cast<std::int32_t*>(row + x));
    }
    // What is left of a row: less than a vector, or from a value that is not finite on.
    for (; x < tile.end.x; ++x) job.run<SimulatedUnit>({x, y, 0});
  }
}

void slice_tile(const ScalarSliceJob& job, const Box& tile) {
  job.layer.field.texture.type == ScalarType::F32 ? draw_rows<true>(job, tile) : draw_rows<false>(job, tile);
}

}  // namespace
}  // namespace voxloupe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxloupe {

HWY_EXPORT(slice_tile);

bool slice_rows(const ScalarSliceJob& job, const Box& tile) {
  const TextureView& view = job.layer.field.texture;
  if (!can_gather(view) || view.type == ScalarType::I8 || view.normalized) return false;
  HWY_DYNAMIC_DISPATCH(slice_tile)(job, tile);
  return true;
}

}  // namespace voxloupe
#endif
