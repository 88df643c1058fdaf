#include "viewer/state/light_edits.hpp"

namespace voxloupe {

void turn_light(View& view, glm::dvec2 degrees) {
  RenderStyle& style = view.style;
  if (!style.path.enabled) {
    style.key_light = glm::clamp(style.key_light + glm::dvec2(degrees.x, -degrees.y), -90.0, 90.0);
    return;
  }
  Sun& sun = style.path.sun;
  // The world's azimuth rises to the eye's left.
  sun.azimuth = std::remainder(sun.azimuth + (sun.follows_camera ? degrees.x : -degrees.x), 360);
  sun.elevation = std::clamp(sun.elevation - degrees.y, -90.0, 90.0);
}

std::optional<Lighting> lighting_of(const PathStyle& style) {
  for (std::size_t i = 0; i < names_of(Lighting{}).size(); ++i) {
    PathStyle named = with_lighting(style, Lighting(i));
    std::tie(named.sun.azimuth, named.sun.elevation) = std::tie(style.sun.azimuth, style.sun.elevation);
    if (named == style) return Lighting(i);
  }
  return std::nullopt;
}

}  // namespace voxloupe
