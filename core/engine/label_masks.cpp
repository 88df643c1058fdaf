// Outside a mask, an image gets a value that its layer leaves clear, as air surrounds a body in a CT. So the mask's
// surface has a gradient, by which it is lit, and an isosurface closes there.

#include "core/engine/label_masks.hpp"

#include <algorithm>

#include "core/engine/prepared.hpp"
#include "core/scene/layer_look.hpp"

namespace voxloupe {
namespace {

bool is_visible_image(const Layer& layer) { return layer.visible && layer.style == LayerStyle::Image; }

/// Real values that a layer leaves clear in 3D. The low one is well apart from what shows, and is a round number, which
/// most edits of the window and the curve leave as it is. None where there are no such values.
std::optional<ValueRange> clear_values(const Layer& given, RenderMode mode) {
  const ChannelMode channels = mode_in_effect(given);
  if (channels != ChannelMode::Single && channels != ChannelMode::Color) return {};
  const Layer layer = thresholded_in_3d(given);
  const double width = layer.window.high - layer.window.low;
  double high = layer.window.low;
  if (mode == RenderMode::Iso) high = std::min(high, layer.level - width / 1000);
  const std::vector<TransferPoint>& points = layer.transfer.points;
  const auto first_seen = std::ranges::find_if(points, [](const TransferPoint& point) { return point.opacity > 0; });
  if (mode == RenderMode::Dvr && first_seen != points.end()) {
    // A map of both signs is clear in its middle.
    if (first_seen == points.begin())
      return layer.transfer.at(0).a == 0 ? std::optional(ValueRange{0, 0}) : std::nullopt;
    high = std::min(high, std::prev(first_seen)->value);
  }
  const double unit = width > 0 ? std::exp2(std::floor(std::log2(width / 2))) : 1;
  return ValueRange{std::floor(high / unit - 0.5) * unit, high};
}

/// Layers that show channels of one volume share its texture, and so its fill.
std::optional<ValueRange> shared_clear_values(const RenderRequest& request, const Volume& volume) {
  ValueRange shared{HUGE_VAL, HUGE_VAL};
  for (const Layer& layer : request.scene.layers) {
    if (!is_visible_image(layer) || layer.volume.source != volume.source) continue;
    const std::optional<ValueRange> own = clear_values(layer, request.style.mode_of(layer));
    // The one clear value of a map of both signs cannot be lowered for another layer's sake.
    const auto is_single = [](ValueRange range) { return range.low == range.high; };
    if (!own || (std::isfinite(shared.low) && is_single(*own) != is_single(shared))) return {};
    shared = {std::min(shared.low, own->low), std::min(shared.high, own->high)};
  }
  return shared;
}

MaskFill mask_fill(const Volume& volume, std::optional<ValueRange> clear) {
  if (!clear) return {ScalarType::F32};
  const ScalarType type = volume.layout.type;
  const double wanted = (clear->low - volume.scale.intercept) / volume.scale.slope;
  if (size_of(type) > 2 || !is_integer(type)) return {ScalarType::F32, float(wanted)};
  const double most = full_scale(type);
  const double held = std::clamp(std::round(wanted), is_signed_integer(type) ? -most : 0, most);
  const bool serves = held == wanted || (clear->low < clear->high && volume.scale.real(held) <= clear->high);
  return serves ? MaskFill{type, float(held)} : MaskFill{ScalarType::F32, float(wanted)};
}

}  // namespace

RenderRequest with_label_masks(Engine& engine, RenderRequest request) {
  const std::vector<Layer>& layers = request.scene.layers;
  const auto mask = std::find_if(layers.rbegin(), layers.rend(), [](const Layer& layer) {
    return layer.visible && layer.style != LayerStyle::Image && layer.masks_in_3d;
  });
  if (mask == layers.rend() || std::ranges::none_of(layers, is_visible_image)) return request;
  auto& sources = engine.caches().masked_sources;
  sources.drop_if([](const MaskKey& key) { return key.image.source.expired() || key.labels.source.expired(); });
  std::vector<Layer> masked = layers;
  masked[&*mask - layers.data()].visible = false;
  for (Layer& layer : masked) {
    if (!is_visible_image(layer)) continue;
    Volume& volume = layer.volume;
    const MaskKey key{texture_key(engine.backend(), layer),
                      texture_key(engine.backend(), *mask),
                      mask->channels,
                      volume.geometry,
                      mask->volume.geometry,
                      mask_fill(volume, shared_clear_values(request, volume))};
    const auto source =
        sources.get(key, [&] { return std::make_shared<MaskedSource>(WeakLayer(layer), WeakLayer(*mask), key.fill); });
    volume.source = source;
    volume.layout.type = key.fill.type;
    // The slice that is shown within the picture leaves the fill out too.
    layer.mark_nonfinite = false;
    if (layer.blend == Blend::Over && key.fill.stored && volume.scale.real(*key.fill.stored) <= layer.window.low) {
      layer.blend = Blend::Threshold;
      layer.blend_hides_in_3d = false;
    }
  }
  request.scene.layers = std::move(masked);
  return request;
}

}  // namespace voxloupe
