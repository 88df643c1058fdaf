#include "core/engine/palette.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include "core/kernel/paint.hpp"
#include "core/scene/layer_look.hpp"

namespace voxloupe {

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

bool is_shaped(const Layer& layer, const std::vector<std::byte>& palette) {
  if (layer.style != LayerStyle::Image) return palette.size() > sizeof(Palette);
  return layer.threshold > 0 || tone_curve(layer) != ToneCurve{};
}

}  // namespace voxloupe
