#pragma once

// From values to colours. Colours with an alpha are premultiplied.

#include "core/kernel/field.hpp"
#include "core/scene/color.hpp"

namespace voxloupe {

VL_KERNEL std::uint32_t pack_color(glm::vec4 color) {
  const auto byte = [](float part) { return WholeNumber(saturate_unit(part) * 255 + 0.5F).integer; };
  return byte(color.x) | byte(color.y) << 8 | byte(color.z) << 16 | byte(color.w) << 24;
}

VL_KERNEL glm::vec4 unpack_color(std::uint32_t pixel) {
  return glm::vec4(pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255, pixel >> 24) * (1.0F / 255);
}

VL_KERNEL glm::vec4 over(glm::vec4 front, glm::vec4 back) { return front + back * (1 - front.w); }

constexpr int kPaletteSize = 256;

/// How a layer's values look in a slice or a MIP.
struct Paint {
  const std::uint32_t* palette;
  float low;            // of the window
  float inverse_width;  // of the window
  float opacity;
  LayerStyle style;
  Blend blend;
  bool inverted;
  bool mark_nonfinite;

  VL_KERNEL float place(float value) const { return saturate_unit((value - low) * inverse_width); }

  /// Values of one index look alike.
  VL_KERNEL int palette_index(float value) const {
    return int(WholeNumber(place(value) * (kPaletteSize - 1) + 0.5F).integer);
  }

  VL_KERNEL std::uint32_t palette_entry(float value) const {
    const int entry = palette_index(value);
    return palette[inverted ? kPaletteSize - 1 - entry : entry];
  }

  VL_KERNEL glm::vec3 channel_color(glm::vec4 shown) const {
    const glm::vec3 color(place(shown.x), place(shown.y), place(shown.z));
    return inverted ? 1.0F - color : color;
  }

  /// Opaque, or nothing.
  VL_KERNEL glm::vec4 color(const Field& field, glm::vec4 shown) const {
    if (!is_finite(shown)) {
      if (!mark_nonfinite) return glm::vec4(0);
      return {glm::any(glm::notEqual(shown, shown)) ? nan_color() : infinity_color(), 1};
    }
    if (style != LayerStyle::Image) return shown.x == 0 ? glm::vec4(0) : glm::vec4(label_color(shown.x), 1);
    if (blend == Blend::Threshold && level_of(field, shown) <= low) return glm::vec4(0);
    return field.mode == ChannelMode::Color ? glm::vec4(channel_color(shown), 1) : unpack_color(palette_entry(shown.x));
  }

  VL_KERNEL glm::vec4 cover(glm::vec4 beneath, glm::vec4 color) const {
    const glm::vec4 faded = color * opacity;
    return blend == Blend::Add ? glm::min(beneath + faded, 1.0F) : over(faded, beneath);
  }
};

}  // namespace voxloupe
