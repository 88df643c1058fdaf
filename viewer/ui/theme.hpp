#pragma once

#include <imgui.h>

#include "core/support/host_device.hpp"

namespace voxloupe {

constexpr ImU32 hex_color(unsigned rgb) { return IM_COL32(rgb >> 16, (rgb >> 8) & 255, rgb & 255, 255); }

constexpr ImU32 faded(ImU32 color, double opacity) {
  return (color & ~IM_COL32_A_MASK) | ImU32(opacity * double(color >> IM_COL32_A_SHIFT)) << IM_COL32_A_SHIFT;
}

inline ImU32 to_color(glm::vec3 color) { return ImGui::ColorConvertFloat4ToU32({color.r, color.g, color.b, 1}); }

namespace color {
constexpr ImU32 kGap = hex_color(0x2b2d32);  // lines between areas
constexpr ImU32 kCanvas = hex_color(0x0d0e10);
constexpr ImU32 kBar = hex_color(0x17181b);
constexpr ImU32 kPanel = hex_color(0x1c1d21);
constexpr ImU32 kPopup = hex_color(0x24262b);
constexpr ImU32 kField = hex_color(0x2b2d33);
constexpr ImU32 kHovered = hex_color(0x373a41);
constexpr ImU32 kSelected = hex_color(0x484c56);
constexpr ImU32 kText = hex_color(0xe6e7ea);
constexpr ImU32 kDim = hex_color(0x9a9ea8);
constexpr ImU32 kAccent = hex_color(0xf2b84b);  // amber, since red, green and blue stand for the axes
constexpr ImU32 kError = hex_color(0xff7a70);
constexpr ImU32 kAxes[] = {hex_color(0xf2635f), hex_color(0x6fcf6a), hex_color(0x5c9dff)};
}  // namespace color

/// Sets ImGui's style. The fonts must be loaded, since they give the scale.
void apply_theme();

}  // namespace voxloupe
