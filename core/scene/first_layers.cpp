#include "core/scene/first_layers.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/scene/presets.hpp"
#include "core/scene/shown_values.hpp"
#include "core/support/grid.hpp"
#include "core/volume/label_detection.hpp"
#include "core/volume/sample.hpp"

namespace voxloupe {
namespace {

/// The corners of a box hold its background. Where that is high, as in a distance field or under bright-field light, a
/// curve that hides low values would show only the box.
void show_what_the_corners_lack(Layer& layer, const Statistics& statistics) {
  // Each corner of a chunked volume would cost a whole chunk.
  const Volume volume = is_chunked(layer.volume) ? sample_of(layer.volume) : layer.volume;
  int high_corners = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::ivec3 voxel = cell_corner(corner) * (volume.layout.dims - 1);
    high_corners += read_voxel(volume, voxel, layer.frame).front() > layer.level ? 1 : 0;
  }
  if (high_corners < 7) return;
  if (statistics.min < 0 && layer.level > 0) {
    Layer distances = layer;
    apply_preset(distances, Preset::DistanceField, statistics);
    layer.transfer = distances.transfer;
    layer.level = 0;
  } else {
    for (TransferPoint& point : layer.transfer.points) point.value = 2 * layer.level - point.value;
    std::ranges::reverse(layer.transfer.points);
  }
}

/// Null where the file says nothing about what the layer shows.
const ChannelLook* look_of(const Layer& layer) {
  const Volume& volume = layer.volume;
  const bool single = layer.channels.mode == ChannelMode::Single;
  if (!single && (volume.layout.channels > 1 || !shows_stored_values(layer))) return nullptr;
  const int channel = single ? layer.channels.index : 0;
  return channel < std::ssize(volume.channel_looks) ? &volume.channel_looks[channel] : nullptr;
}

/// Of the colour maps that run from black to one colour, takes the one whose hue is nearest to the file's, and tints
/// the layer where that is not near.
void take_files_color(Layer& layer) {
  constexpr std::array kHues{Colormap::Gray, Colormap::Red,     Colormap::Green, Colormap::Blue,
                             Colormap::Cyan, Colormap::Magenta, Colormap::Yellow};
  const ChannelLook* look = look_of(layer);
  if (look == nullptr || look->color.value_or(glm::vec3(0)) == glm::vec3(0)) return;
  layer.colormap = std::ranges::max(
      kHues, {}, [&](Colormap map) { return glm::dot(glm::normalize(colormap_color(map, 1)), *look->color); });
  const glm::vec3 color = *look->color / std::max({look->color->r, look->color->g, look->color->b});
  if (glm::distance(color, glm::round(color)) > 0.05F) layer.tint = color;
}

void take_files_window(Layer& layer) {
  const ChannelLook* look = look_of(layer);
  if (look == nullptr || !look->window) return;
  if (layer.colormap != Colormap::ColdHot) {
    layer.window = {look->window->x, look->window->y};
  } else if (look->window->x > 0) {
    layer.threshold = look->window->x;
  }
}

/// Those that the file shows, or all where it shows none; but only as many as leave room for overlays.
std::vector<bool> channels_shown_first(const Volume& volume) {
  constexpr int kMostShown = 6;
  const std::vector<ChannelLook>& looks = volume.channel_looks;
  const bool file_chooses = std::ranges::any_of(looks, &ChannelLook::visible);
  std::vector<bool> shown(volume.layout.channels);
  for (int channel = 0, count = 0; channel < volume.layout.channels && count < kMostShown; ++channel) {
    shown[channel] = !file_chooses || (channel < std::ssize(looks) && looks[channel].visible);
    count += shown[channel] ? 1 : 0;
  }
  return shown;
}

Layer fluorescence_layer(Layer layer, int channel) {
  constexpr std::array kChannelColors{Colormap::Green, Colormap::Magenta, Colormap::Blue, Colormap::Yellow,
                                      Colormap::Red,   Colormap::Cyan,    Colormap::Gray};
  layer.channels = {ChannelMode::Single, channel};
  layer.colormap = kChannelColors[channel % kChannelColors.size()];
  layer.blend = Blend::Add;
  take_files_color(layer);
  return layer;
}

/// The frame to take contrast from, with its statistics. After a blank frame, values that grow are followed
/// for a while, but not to where they blow up.
std::pair<int, Statistics> telling_frame(const Volume& volume, int opened, const Statistics& statistics,
                                         const Progress& progress) {
  const auto width = [](const Statistics& of) { return of.max > of.min ? of.max - of.min : 0; };
  std::pair best(opened, statistics);
  for (int frame = opened, step = 1; width(statistics) == 0 && frame < volume.frames - 1; step *= 2) {
    frame = std::min(opened + step, volume.frames - 1);
    Statistics later = quick_statistics(volume, frame, {progress.stop});
    const double known = width(best.second);
    if (known > 0 && (width(later) <= known || width(later) > 10 * known)) break;
    if (width(later) > 0) best = {frame, std::move(later)};
  }
  return best;
}

}  // namespace

Statistics show_channels(Layer& layer, Channels channels, const Statistics& whole, const Progress& progress) {
  layer.channels = channels;
  layer.style = LayerStyle::Image;
  Statistics shown = shown_statistics(layer, whole, progress);
  apply_preset(layer, Preset::Auto, shown);
  take_files_window(layer);
  if (layer.volume.channel_kind == ChannelKind::Labels && channels.mode == ChannelMode::Single)
    layer.style = LayerStyle::Labels;
  if (channels.mode == ChannelMode::Phase) {
    layer.tint.reset();
    layer.window = {-std::numbers::pi, std::numbers::pi};
    layer.colormap = Colormap::Phase;
  } else if (layer.colormap == Colormap::Phase) {
    layer.colormap = Colormap::Gray;
  }
  const Volume& volume = layer.volume;
  const bool bytes_of_color = volume.channel_kind == ChannelKind::Color && volume.layout.type == ScalarType::U8;
  if (channels.mode == ChannelMode::Color && bytes_of_color) layer.window = {0, 255};
  return shown;
}

std::vector<std::pair<Layer, Statistics>> first_layers(const Volume& volume, int frame, const Statistics& statistics,
                                                       bool overlay, const Progress& progress) {
  if (const auto [later, counted] = telling_frame(volume, frame, statistics, progress); later != frame) {
    auto layers = first_layers(volume, later, counted, overlay, progress);
    for (auto& [layer, shown] : layers) {
      layer.frame = frame;
      shown = shown_statistics(layer, statistics, progress);
    }
    return layers;
  }
  const int channels = volume.layout.channels;
  Layer layer{.volume = volume, .frame = frame, .inverted = volume.shown_inverted};
  // Where they are common, NaNs are a mask rather than a fault.
  layer.mark_nonfinite = !overlay && (statistics.nonfinite * 20 <= statistics.finite || statistics.finite == 0);

  std::vector<std::pair<Layer, Statistics>> layers;
  const auto add = [&](Layer added, Preset preset) {
    Statistics shown = shown_statistics(added, statistics, progress);
    apply_preset(added, preset, shown);
    take_files_window(added);
    layers.emplace_back(std::move(added), std::move(shown));
  };
  if (channels > 1 && volume.channel_kind == ChannelKind::Fluorescence) {
    const std::vector<bool> shown = channels_shown_first(volume);
    for (int channel = 0; channel < channels; ++channel) {
      layer.visible = shown[channel];
      add(fluorescence_layer(layer, channel), Preset::Microscopy);
    }
    return layers;
  }

  if (channels > 1 && volume.channel_kind == ChannelKind::Labels) {
    layer.style = LayerStyle::Labels;
    layer.opacity = 0.5F;
    for (int channel = 0; channel < channels; ++channel) {
      layer.channels = {ChannelMode::Single, channel};
      layer.visible = channel < kMaxLayers - 1;
      add(layer, Preset::Auto);
    }
    return layers;
  }

  const bool color = channels >= 3 && channels <= 4 && volume.channel_kind == ChannelKind::Color;
  if (channels > 1 && !color) layer.channels.mode = channels > 4 ? ChannelMode::Single : ChannelMode::Magnitude;
  if (looks_like_labels(sample_of(volume), statistics)) {
    layer.style = LayerStyle::Labels;
    layer.opacity = overlay ? 0.5F : 1.0F;
  } else if (overlay && channels == 1 && looks_signed(volume, statistics)) {
    layer.opacity = 0.9F;
    add(layer, Preset::Signed);
    return layers;
  } else if (overlay) {
    layer.colormap = Colormap::Hot;
    layer.blend = Blend::Threshold;
    layer.opacity = 0.6F;
  } else {
    take_files_color(layer);
  }
  const bool glows = layer.style == LayerStyle::Image && (layer.colormap != Colormap::Gray || layer.tint);
  add(layer, glows ? Preset::Microscopy : Preset::Auto);
  if (channels == 1 && layer.style == LayerStyle::Image && volume.modality != Modality::DensityMap)
    show_what_the_corners_lack(layers.back().first, statistics);
  if (color && volume.layout.type == ScalarType::U8) layers.back().first.window = {0, 255};
  return layers;
}

}  // namespace voxloupe
