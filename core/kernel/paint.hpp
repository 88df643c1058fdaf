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

/// All of a Paint that has no room among a kernel's arguments.
struct Palette {
  struct Label {
    float key;
    std::uint32_t color;
  };

  std::uint32_t colors[kPaletteSize];  // by palette_index, so with the tone curve, and black within the threshold
  std::uint32_t map[kPaletteSize];     // the colour map itself
  ToneCurve tone;
  float threshold;
  int label_count;  // of those with colours of their own, which follow in memory in the order of their keys

  VL_KERNEL glm::vec3 own_label_color(float key) const {
    const auto* first = reinterpret_cast<const Label*>(this + 1);
    key = rintf(key);
    for (int count = label_count; count > 1; count -= count / 2) first += first[count / 2].key <= key ? count / 2 : 0;
    return first->key == key ? glm::vec3(unpack_color(first->color)) : label_color(key);
  }
};

/// How a layer's values look in a slice or a MIP.
struct Paint {
  const Palette* palette;
  float low;            // of the window
  float inverse_width;  // of the window
  float opacity;
  LayerStyle style;
  Blend blend;
  bool inverted;
  bool mark_nonfinite : 1;
  bool is_shaped : 1;  // by a tone curve or a threshold; or, of labels, by colours of their own

  VL_KERNEL float place(float value) const { return saturate_unit((value - low) * inverse_width); }

  /// Values of one index look alike, unless it is_shaped.
  VL_KERNEL int palette_index(float value) const {
    return int(WholeNumber(place(value) * (kPaletteSize - 1) + 0.5F).integer);
  }

  VL_KERNEL std::uint32_t palette_entry(float value) const {
    const int entry = palette_index(value);
    return palette->colors[inverted ? kPaletteSize - 1 - entry : entry];
  }

  /// Exact even where a tone curve spreads one palette index over many colours.
  VL_KERNEL std::uint32_t shaped_entry(float value) const {
    const float position = palette->tone(place(value));
    return palette
        ->map[WholeNumber(saturate_unit(inverted ? 1 - position : position) * (kPaletteSize - 1) + 0.5F).integer];
  }

  VL_KERNEL glm::vec3 color_of_label(float key) const {
    return is_shaped ? palette->own_label_color(key) : label_color(key);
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
    if (style != LayerStyle::Image) return shown.x == 0 ? glm::vec4(0) : glm::vec4(color_of_label(shown.x), 1);
    if (blend == Blend::Threshold && level_of(field, shown) <= low) return glm::vec4(0);
    if (is_shaped && fabsf(level_of(field, shown)) < palette->threshold) return glm::vec4(0);
    if (field.mode == ChannelMode::Color) return {channel_color(shown), 1};
    return unpack_color(is_shaped ? shaped_entry(shown.x) : palette_entry(shown.x));
  }

  VL_KERNEL glm::vec4 cover(glm::vec4 beneath, glm::vec4 color) const {
    const glm::vec4 faded = color * opacity;
    return blend == Blend::Add ? glm::min(beneath + faded, 1.0F) : over(faded, beneath);
  }
};

}  // namespace voxloupe
