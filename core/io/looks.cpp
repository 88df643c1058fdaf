#include "core/io/looks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "core/io/bytes/text.hpp"

namespace voxloupe::io {

std::optional<glm::dvec2> window_between(double low, double high) {
  if (!(low < high && std::max(-low, high) < 1e37)) return std::nullopt;
  return glm::dvec2(low, high);
}

std::optional<glm::vec3> color_from(glm::dvec3 parts, double full) {
  if (!glm::all(glm::greaterThanEqual(parts, glm::dvec3(0)) && glm::lessThanEqual(parts, glm::dvec3(full)))) return {};
  return glm::vec3(parts / full);
}

std::optional<glm::vec3> color_from_hex(std::string_view text) {
  const std::string_view digits = trim(text, "#");
  unsigned hex = 0;
  if (digits.size() != 6 || std::from_chars(digits.data(), digits.data() + 6, hex, 16).ptr != digits.data() + 6)
    return {};
  return color_from({hex >> 16, hex >> 8 & 255, hex & 255}, 255);
}

glm::ivec3 color_bytes(glm::vec3 color) { return glm::round(color * 255.0F); }

std::string color_hex(glm::vec3 color) {
  const glm::ivec3 bytes = color_bytes(color);
  return fmt::format("{:02X}{:02X}{:02X}", bytes.r, bytes.g, bytes.b);
}

void take_label_looks(Volume& volume, std::vector<LabelLook> looks) {
  std::erase_if(looks, [&](const LabelLook& look) {
    return look.label == 0 || look.channel < 0 || look.channel >= volume.layout.channels;
  });
  const auto place = [](const LabelLook& look) { return std::pair(look.channel, look.label); };
  std::ranges::stable_sort(looks, {}, place);
  looks.erase(std::ranges::unique(looks, {}, place).begin(), looks.end());
  volume.label_looks = looks.empty() ? nullptr : std::make_shared<const std::vector<LabelLook>>(std::move(looks));
}

void mark_as_labels(Volume& volume) {
  volume.holds_labels = true;
  if (volume.layout.channels > 1) volume.channel_kind = ChannelKind::Labels;
}

}  // namespace voxloupe::io
