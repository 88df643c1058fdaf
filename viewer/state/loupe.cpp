#include "viewer/state/loupe.hpp"

#include <fmt/core.h>

namespace voxloupe {

const Layer* inspected_layer(const Scene& scene, std::size_t selected) {
  if (scene.layers[selected].visible) return &scene.layers[selected];
  const auto top = std::ranges::find(scene.layers.rbegin(), scene.layers.rend(), true, &Layer::visible);
  return top == scene.layers.rend() ? nullptr : &*top;
}

glm::dvec3 point_in_space(const Volume& base, Space space, glm::dvec3 world) {
  if (space == Space::World) return world;
  return glm::round(transform_point(glm::inverse(world_from_space(base, space)), world) * 0x1p34) * 0x1p-34 + 0.0;
}

std::string number_text(double value, int digits) {
  if (std::isnan(value)) return "NaN";
  return fmt::format("{:.{}g}", value, value == std::floor(value) ? std::max(digits, 7) : digits);
}

std::string short_number_text(double value, int digits) {
  std::string plain = number_text(value, digits);
  if (!std::isfinite(value) || plain.find_first_of(".e") == std::string::npos) return plain;
  const std::string scientific = fmt::format("{:.{}e}", value, digits - 1);
  const std::size_t e = scientific.find('e');
  const std::string compact =
      fmt::format("{}e{}", std::stod(scientific.substr(0, e)), std::stoi(scientific.substr(e + 1)));
  return compact.size() < plain.size() || plain.find('e') != std::string::npos ? compact : plain;
}

}  // namespace voxloupe
