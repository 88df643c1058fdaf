#include "core/backend/cpu/simulated_unit.hpp"
#include "core/backend/cpu/vector/vector_jobs.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/backend/cpu/vector/slice_rows.cpp"
#include <hwy/foreach_target.h>

#include "core/backend/cpu/vector/texels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace voxloupe::HWY_NAMESPACE {
namespace {

void slice_tile(const ScalarSliceJob& job, const Box& tile) {
  const Field& field = job.layer.field;
  const FieldPlane& plane = job.layer.plane;
  const Paint& paint = job.layer.paint;
  const Texels texels(field.texture, 0);
  for (int y = tile.begin.y; y < tile.end.y; ++y) {
    const glm::vec2 start = offset_from_center({0, y}, job.extent);
    const glm::vec3 row_center = plane.at({0, start.y});
    std::uint32_t* row = job.pixels + linear_index({0, y, 0}, job.extent);
    int x = tile.begin.x;
    for (; x + kLanes <= tile.end.x; x += kLanes) {
      const auto aside = hn::Iota(kFloats, start.x + float(x));
      Mask inside(true);
      Float p[3];
      VL_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        const Float exact = hn::MulAdd(aside, Float(plane.x_delta[axis]).raw, Float(row_center[axis]).raw);
        p[axis] = limited(exact, float(field.texture.size[axis]));
        if (field.texture.address[axis] == Address::None) inside = inside && exact == p[axis];
      }
      Int colors = std::int32_t(job.background);
      if (any(inside)) {
        const Float stored = field.filter == Filter::Point ? texels.nearest(p) : texels.linear(p);
        const Float value = stored * field.slope + field.intercept;
        if (any(inside && !is_finite(value))) break;
        const Int index =
            Whole(saturate_unit((value - paint.low) * paint.inverse_width) * float(kPaletteSize - 1) + 0.5F).integer;
        const Int entry = paint.inverted ? (kPaletteSize - 1) - index : index;
        colors = select(inside, Addresses(paint.palette->colors, entry).words(), colors);
      }
      hn::StoreU(colors.raw, kInts, reinterpret_cast<std::int32_t*>(row + x));
    }
    // What is left of a row: less than a vector, or from a value that is not finite on.
    for (; x < tile.end.x; ++x) job.run<SimulatedUnit>({x, y, 0});
  }
}

}  // namespace
}  // namespace voxloupe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxloupe {

HWY_EXPORT(slice_tile);

bool slice_rows(const ScalarSliceJob& job, const Box& tile) {
  const TextureView& view = job.layer.field.texture;
  if (view.type == ScalarType::I8 || view.type == ScalarType::F16 || view.normalized || greatest(view.size) >= 0x1p15F)
    return false;
  HWY_DYNAMIC_DISPATCH(slice_tile)(job, tile);
  return true;
}

}  // namespace voxloupe
#endif
