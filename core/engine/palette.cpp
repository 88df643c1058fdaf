#include "core/engine/palette.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include "core/kernel/paint.hpp"
#include "core/scene/layer_look.hpp"

namespace voxloupe {
namespace {

/// Only what its palette depends on.
Layer palette_key(const Layer& layer) {
  return {.volume = {.label_looks = layer.volume.label_looks},
          .channels = layer.channels,
          .style = layer.style,
          .threshold = layer.threshold,
          .window = layer.log_scale || layer.threshold > 0 ? layer.window : ValueRange{},
          .colormap = layer.colormap,
          .tint = layer.tint,
          .inverted = layer.inverted,
          .gamma = layer.gamma,
          .log_scale = layer.log_scale,
          .label_looks = layer.label_looks};
}

/// With the labels that follow it.
std::vector<std::byte> palette_bytes(const Layer& layer) {
  std::vector<Palette::Label> labels;
  for (const LabelLook& look : label_looks_of(layer)) {
    if (look.color) labels.push_back({label_key(look.label), pack_color({*look.color, 1})});
  }
  std::ranges::sort(labels, {}, &Palette::Label::key);

  Palette palette{.tone = tone_curve(layer), .threshold = float(layer.threshold), .label_count = int(labels.size())};
  for (int i = 0; i < kPaletteSize; ++i)
    palette.map[i] = pack_color({map_color(layer, float(i) / (kPaletteSize - 1)), 1});
  const Paint toned{.palette = &palette, .inverse_width = 1, .inverted = layer.inverted};
  for (int i = 0; i < kPaletteSize; ++i) {
    const float place = float(i) / (kPaletteSize - 1);
    const bool is_clear = std::abs(glm::mix(layer.window.low, layer.window.high, place)) < layer.threshold;
    palette.colors[layer.inverted ? kPaletteSize - 1 - i : i] = is_clear ? 0 : toned.shaped_entry(place);
  }

  std::vector<std::byte> bytes(sizeof palette + labels.size() * sizeof(Palette::Label));
  std::memcpy(bytes.data(), &palette, sizeof palette);
  std::ranges::copy(std::as_bytes(std::span(labels)), bytes.begin() + sizeof palette);
  return bytes;
}

}  // namespace

std::shared_ptr<PreparedPalette> prepared_palette(FrameResources& resources, const Layer& layer) {
  const Layer key = palette_key(layer);
  return resources.hold(resources.caches().palettes.get(key, [&] {
    const std::vector<std::byte> bytes = palette_bytes(key);
    const bool is_shaped = key.style == LayerStyle::Image ? key.threshold > 0 || tone_curve(key) != ToneCurve{}
                                                          : bytes.size() > sizeof(Palette);
    return std::make_shared<PreparedPalette>(PreparedPalette{resources.upload(bytes), is_shaped});
  }));
}

}  // namespace voxloupe
