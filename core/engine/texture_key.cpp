#include "core/engine/texture_key.hpp"

namespace voxloupe {

ChannelMode mode_in_effect(const Layer& layer) {
  const int channels = layer.volume.layout.channels;
  const ChannelMode mode = layer.channels.mode;
  const std::string& name = layer.volume.name;
  if (mode == ChannelMode::Single) {
    check_channel(layer.volume, layer.channels.index);
    return mode;
  }
  if (layer.style != LayerStyle::Image) return ChannelMode::Single;
  if (mode != ChannelMode::Color && channels > 4) {
    fail("{}: the {} of {} channels cannot be taken, since a texture holds four", name, name_of(mode), channels);
  }
  return channels == 1 && (mode == ChannelMode::Color || mode == ChannelMode::Sum) ? ChannelMode::Single : mode;
}

TextureKey texture_key(const Backend& backend, const Layer& layer, int first_channel) {
  const Volume& volume = layer.volume;
  check_frame(volume, layer.frame);
  if (mode_in_effect(layer) == ChannelMode::Single) {
    first_channel = layer.channels.mode == ChannelMode::Single ? layer.channels.index / 4 * 4 : 0;
  }
  const ScalarType type = volume.layout.type;
  const bool label_keys = layer.style != LayerStyle::Image && is_integer(type) && size_of(type) > 2;
  const VoxelLayout texels = texture_layout(volume.layout, first_channel);
  const LabelChoice labels = layer.style != LayerStyle::Image ? layer.shown_labels : LabelChoice{};
  const bool borrowed = labels.shows_all() && backend.kind() == BackendChoice::Cpu && texels == volume.layout &&
                        volume.source->resident(0) != nullptr;
  return {volume.source,
          volume.revision,
          layer.frame,
          {first_channel, label_keys, labels},
          borrowed ? 0 : texels.frame_bytes()};
}

}  // namespace voxloupe
