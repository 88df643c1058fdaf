#include "viewer/ui/panes/canvas.hpp"

#include <algorithm>
#include <cmath>
#include <glm/packing.hpp>

#include "viewer/ui/escaping.hpp"

namespace voxloupe {
namespace {

glm::dvec2 measure(const ImFont& font, const std::string& words) {
  return from_imgui(font.CalcTextSizeA(font.FontSize, FLT_MAX, 0, escaped(words).c_str()));
}

}  // namespace

Canvas::Ink Canvas::ink(glm::dvec2 low, glm::dvec2 high, ImU32 color) const {
  constexpr int kProbes = 8;  // along each side
  double brightness = 0;
  for (int i = 0; i < kProbes * kProbes && !beneath.empty(); ++i) {
    const glm::dvec2 share = (glm::dvec2(glm::ivec2(i % kProbes, i / kProbes)) + 0.5) / double(kProbes);
    const glm::ivec2 at =
        glm::clamp(area.origin + glm::mix(low, high, share), glm::dvec2(0), glm::dvec2(beneath_size - 1));
    brightness += brightness_on_paper(glm::unpackUnorm4x8(beneath[std::size_t(at.y) * beneath_size.x + at.x]));
  }
  if (brightness < 0.5 * kProbes * kProbes) return {color, color::kCanvas};
  const glm::vec3 light = glm::unpackUnorm4x8(color);
  const bool is_grey = std::max({light.r, light.g, light.b}) - std::min({light.r, light.g, light.b}) < 0.1F;
  const auto dimming = float(std::min(1.0, 0.35 / brightness_on_paper({light, 1})));
  return {to_color(is_grey ? glm::min(light, 1.0F - light) : light * dimming), IM_COL32_WHITE};
}

void Canvas::line(glm::dvec2 from, glm::dvec2 to, ImU32 color, double width) const {
  const ImVec2 ends[] = {to_imgui(area.origin + from), to_imgui(area.origin + to)};
  list.AddPolyline(ends, 2, color, 0, float(width * scale));
}

void Canvas::box(glm::dvec2 low, glm::dvec2 high, ImU32 color) const {
  if (low.x >= high.x || low.y >= high.y) return;
  list.AddRectFilled(to_imgui(glm::round(area.origin + low)), to_imgui(glm::round(area.origin + high)), color);
}

void Canvas::disc(glm::dvec2 center, double radius, ImU32 color) const {
  const int sides = radius * scale < 6 ? 12 : 32;
  list.AddCircleFilled(to_imgui(area.origin + center), float(radius * scale), color, sides);
}

void Canvas::polygon(const std::vector<glm::dvec2>& corners, ImU32 color) const {
  std::vector<ImVec2> points;
  double winding = 0;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const glm::dvec2 next = corners[(i + 1) % corners.size()];
    winding += glm::determinant(glm::dmat2(corners[i], next));
    if (corners[i] != next) points.push_back(to_imgui(area.origin + next));
  }
  // ImGui smooths the edges of clockwise shapes only.
  if (winding < 0) std::ranges::reverse(points);
  list.AddConvexPolyFilled(points.data(), int(points.size()), color);
}

double Canvas::text(glm::dvec2 position, glm::dvec2 anchor, const std::string& words, ImU32 color, bool strong) const {
  ImFont* face = strong ? bold : font;
  const glm::dvec2 extent = measure(*face, words);
  const glm::dvec2 corner = glm::round(area.origin + position - anchor * extent);
  const std::string shown = escaped(words);
  const Ink pen = ink(corner - area.origin, corner - area.origin + extent, color);
  const double rim = std::max(1.0, std::floor(scale));
  for (const double y : {-rim, 0.0, rim}) {
    for (const double x : {-rim, 0.0, rim}) {
      list.AddText(face, face->FontSize, to_imgui(corner + glm::dvec2(x, y)), faded(pen.rim, 0.4), shown.c_str());
    }
  }
  list.AddText(face, face->FontSize, to_imgui(corner), pen.color, shown.c_str());
  return extent.x;
}

void Canvas::plate(glm::dvec2 position, glm::dvec2 anchor, const std::string& words, ImU32 color) const {
  const glm::dvec2 extent = measure(*bold, words) + glm::dvec2(8, 2) * scale;
  const glm::dvec2 corner = glm::round(position - anchor * extent);
  list.AddRectFilled(to_imgui(area.origin + corner), to_imgui(area.origin + corner + extent),
                     faded(color::kCanvas, 0.75), float(4 * scale));
  plain_text(corner + extent / 2.0, words, color);
}

void Canvas::plain_text(glm::dvec2 center, const std::string& words, ImU32 color) const {
  const glm::dvec2 corner = glm::round(area.origin + center - measure(*bold, words) / 2.0);
  list.AddText(bold, bold->FontSize, to_imgui(corner), color, escaped(words).c_str());
}

}  // namespace voxloupe
