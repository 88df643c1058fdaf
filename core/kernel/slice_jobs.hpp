#pragma once

#include "core/kernel/paint.hpp"
#include "core/scene/slice_plane.hpp"

namespace voxloupe {

/// A plane in one field's coordinates. A slab has `slab_reach` more samples on each side, `slab_step` apart.
struct FieldPlane {
  glm::vec3 center;
  glm::vec3 x_delta;
  glm::vec3 y_delta;
  glm::vec3 slab_step;
  int slab_reach;
  SlabMode slab_mode;

  /// `offset` is in pixels from the centre. Fused, so that every back end rounds alike.
  VL_KERNEL glm::vec3 at(glm::vec2 offset) const {
    return {fmaf(offset.x, x_delta.x, fmaf(offset.y, y_delta.x, center.x)),
            fmaf(offset.x, x_delta.y, fmaf(offset.y, y_delta.y, center.y)),
            fmaf(offset.x, x_delta.z, fmaf(offset.y, y_delta.z, center.z))};
  }
};

VL_KERNEL glm::vec2 offset_from_center(glm::ivec2 pixel, glm::ivec2 size) {
  return glm::vec2(pixel) + 0.5F - glm::vec2(size) * 0.5F;
}

struct SliceSample {
  glm::vec4 shown;
  bool empty;
};

/// Samples that are not finite count only where a slab has no others.
template <class Unit>
VL_KERNEL_CALL SliceSample sample_slab(const Field& field, const FieldPlane& plane, glm::vec3 middle) {
  SliceSample result{glm::vec4(NAN), true};
  float total = 0;
  for (int i = -plane.slab_reach; i <= plane.slab_reach; ++i) {
    const glm::vec3 p = middle + plane.slab_step * float(i);
    if (is_empty(field, p)) continue;
    const glm::vec4 shown = sample_field<Unit>(field, p);
    const float weight = std::abs(i) == plane.slab_reach ? 0.5F : 1;  // the outer samples are on the slab's faces
    if (total == 0) {
      result = {shown, false};
    } else if (!is_finite(shown)) {
      continue;
    } else if (plane.slab_mode == SlabMode::Mean) {
      result.shown += (shown - result.shown) * (weight / (total + weight));
    } else {
      result.shown = plane.slab_mode == SlabMode::Max ? glm::max(result.shown, shown) : glm::min(result.shown, shown);
    }
    total += is_finite(shown) ? weight : 0;
  }
  return result;
}

template <class Unit>
VL_KERNEL SliceSample sample_slice(const Field& field, const FieldPlane& plane, glm::vec3 p) {
  if (plane.slab_reach > 0) return sample_slab<Unit>(field, plane, p);
  if (is_empty(field, p)) return {glm::vec4(NAN), true};
  return {sample_field<Unit>(field, p), false};
}

/// Writes `count` values for each of `points` or, without those, for each pixel of a plane.
struct ValuesJob {
  glm::ivec3 extent;
  Field field;
  FieldPlane plane;
  const glm::vec3* points;
  float* values;
  int count;

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    const std::size_t index = linear_index(at, extent);
    const glm::vec3 p = points != nullptr ? points[index] : plane.at(offset_from_center(at, extent));
    const glm::vec4 shown = sample_slice<Unit>(field, plane, p).shown;
    for (int c = 0; c < count; ++c) values[index * count + c] = shown[c];
  }
};

struct SliceLayer {
  Field field;
  FieldPlane plane;
  Paint paint;
  float contour_spacing;
};

/// Draws a slice: straight on, or through a camera, as the plane inside a 3D picture.
struct SliceJob {
  glm::ivec3 extent;
  std::uint32_t* pixels;
  glm::vec4 background;
  float line_width;
  bool projected;
  glm::mat3 plane_from_picture;  // a homography between offsets from the centres, where `projected`
  int layer_count;
  SliceLayer layers[kMaxLayers];

  VL_KERNEL glm::vec3 position(const SliceLayer& layer, glm::vec2 offset) const {
    if (!projected) return layer.plane.at(offset);
    const glm::vec3 on_plane = plane_from_picture * glm::vec3(offset, 1);
    return layer.plane.at(glm::vec2(on_plane) / on_plane.z);
  }

  template <class Unit>
  VL_KERNEL_CALL bool on_outline(const SliceLayer& layer, glm::vec2 offset, float label) const {
    const float reach = 1.5F * line_width;
    VL_NO_UNROLL
    for (int side = 0; side < 4; ++side) {
      const glm::vec2 aside = side < 2 ? glm::vec2(reach, 0) : glm::vec2(0, reach);
      const glm::vec3 p = position(layer, side % 2 == 0 ? offset + aside : offset - aside);
      if (sample_slice<Unit>(layer.field, layer.plane, p).shown.x != label) return true;
    }
    return false;
  }

  /// Contours follow the exact filter, since the hardware's steps of 1/256 would make their width uneven.
  template <class Unit>
  VL_KERNEL_CALL glm::vec4 contour_ink(const SliceLayer& layer, glm::vec2 offset) const {
    const auto level = [&](float dx, float dy) {
      const glm::vec3 p = position(layer, offset + glm::vec2(dx, dy));
      return level_of(layer.field, shown_values(layer.field, filter_exact<Unit>(layer.field, p))) /
             layer.contour_spacing;
    };
    const float here = level(0, 0);
    const float slope = glm::length(glm::vec2(level(1, 0) - here, level(0, 1) - here));  // lines for each pixel
    if (!(slope > 0 && slope < INFINITY)) return glm::vec4(0);
    const float bold = saturate_unit(1.2F * line_width + 0.5F - fabsf(here) / slope);
    const float thin = saturate_unit(0.5F * line_width + 0.5F - fabsf(here - rintf(here)) / slope);
    const float room = saturate_unit(2 - 6 * slope * line_width);  // lines fade before they merge
    return {0, 0, 0, glm::max(0.95F * bold, 0.4F * thin * room)};
  }

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    const glm::vec2 offset = offset_from_center(at, extent);
    glm::vec4 picture(0);
    VL_NO_UNROLL
    for (int i = 0; i < layer_count; ++i) {
      const SliceLayer& layer = layers[i];
      const SliceSample sample = sample_slice<Unit>(layer.field, layer.plane, position(layer, offset));
      if (sample.empty) continue;
      glm::vec4 color = layer.paint.color(layer.field, sample.shown);
      if (layer.paint.style == LayerStyle::LabelOutlines && color.w > 0 &&
          !on_outline<Unit>(layer, offset, sample.shown.x)) {
        continue;
      }
      if (layer.contour_spacing > 0 && is_finite(sample.shown)) color = over(contour_ink<Unit>(layer, offset), color);
      picture = layer.paint.cover(picture, color);
    }
    pixels[linear_index(at, extent)] = pack_color(over(picture, background));
  }
};

/// The common case of SliceJob, to the same pixels: one opaque image of one channel, through the point or the linear
/// filter, with neither a border, a slab nor contours.
struct ScalarSliceJob {
  glm::ivec3 extent;
  std::uint32_t* pixels;
  std::uint32_t background;
  SliceLayer layer;

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    const Field& field = layer.field;
    const glm::vec3 p = layer.plane.at(offset_from_center(at, extent));
    std::uint32_t color = background;
    if (!is_empty(field, p)) {
      const glm::vec4 stored =
          field.filter == Filter::Point ? Unit::point(field.texture, p) : Unit::linear(field.texture, p);
      const float value = stored.x * field.slope + field.intercept;
      if (is_finite(value)) {
        color = layer.paint.palette_entry(value);
      } else if (layer.paint.mark_nonfinite) {
        color = pack_color(layer.paint.color(field, {value, 0, 0, 0}));
      }
    }
    pixels[linear_index(at, extent)] = color;
  }
};

}  // namespace voxloupe
