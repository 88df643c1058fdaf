#include "core/io/images/pixel_colors.hpp"

#include "core/io/looks.hpp"
#include "core/volume/sample.hpp"

namespace voxloupe::io {
namespace {

bool is_opaque(const Volume& alpha, const Progress& progress) {
  if (double(alpha.layout.frame_bytes()) * alpha.frames > kLargeBytes) return false;
  for (int frame = 0; frame < alpha.frames; ++frame) {
    const Statistics statistics = compute_statistics(alpha, frame, {progress.stop});
    if (!(statistics.min > 0 && statistics.min == statistics.max)) return false;
  }
  return true;
}

}  // namespace

std::optional<glm::vec3> ramp_color(const Palette& palette) {
  if (palette.size() < 16 || palette.back() == glm::u8vec3(0)) return std::nullopt;
  const glm::dvec3 end(palette.back());
  for (std::size_t i = 0; i < palette.size(); ++i) {
    if (glm::distance(glm::dvec3(palette[i]), end * double(i) / double(palette.size() - 1)) > 3) return std::nullopt;
  }
  return color_from(end, 255);
}

void take_palette(Reading& reading, const Palette& palette) {
  Volume& volume = reading.volume();
  if (palette.empty() || volume.layout.channels > 1) return;
  reading.note("The values are indices into a palette.");
  if (const std::optional<glm::vec3> color = ramp_color(palette)) {
    volume.channel_looks.resize(1);
    volume.channel_looks[0].color = color;
    return;
  }
  if (ramp_color({palette.rbegin(), palette.rend()}) == glm::vec3(1)) {
    volume.shown_inverted = true;
    return;
  }
  std::vector<LabelLook> looks;
  for (std::size_t i = 0; i < palette.size(); ++i) {
    // Writers fill the unused entries with black.
    if (palette[i] != glm::u8vec3(0)) looks.push_back({std::int64_t(i), 0, "", color_from(palette[i], 255)});
  }
  const auto is_grey = [](glm::u8vec3 color) { return color.r == color.g && color.r == color.b; };
  const auto brightness = [](const LabelLook& look) { return look.color->r; };
  if (std::ranges::all_of(palette, is_grey) && !std::ranges::is_sorted(looks, {}, brightness)) {
    reading.warn("The palette's greys are out of order, so the values, which are its indices, are not brightness.");
  }
  take_label_looks(volume, std::move(looks));
}

void take_grey_alpha(Reading& reading) {
  Volume& volume = reading.volume();
  const bool one_grey = volume.layout.channels == 2;
  if (one_grey && is_opaque(extract_channel(volume, 1), reading.progress)) {
    reading.note("The alpha channel is the same everywhere, and is left out.");
    volume = extract_channel(volume, 0);
    return;
  }
  reading.note("Alpha is kept as a channel of its own, and is not shown at first.");
  volume.channel_kind = ChannelKind::Fluorescence;
  volume.channel_looks.assign(volume.layout.channels, {});
  for (int i = 1; i < volume.layout.channels; i += 2) volume.channel_looks[i] = {.name = "alpha", .visible = false};
  if (one_grey) volume.channel_looks[0] = {"grey", glm::vec3(1)};
}

}  // namespace voxloupe::io
