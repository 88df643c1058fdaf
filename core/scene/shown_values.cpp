#include "core/scene/shown_values.hpp"

#include <algorithm>
#include <span>

#include "core/support/error.hpp"
#include "core/volume/sample.hpp"

namespace voxloupe {
namespace {

double reduce_voxel(std::span<const double> voxel, Channels channels) {
  if (channels.mode == ChannelMode::Single) return voxel[std::min<std::size_t>(channels.index, voxel.size() - 1)];
  if (channels.mode == ChannelMode::Color) {
    const auto odd = std::ranges::find_if(voxel, [](double value) { return !std::isfinite(value); });
    return odd != voxel.end() ? *odd : std::ranges::max(voxel);
  }
  glm::vec4 first(0);
  for (int c = 0; c < std::min(int(voxel.size()), 4); ++c) first[c] = float(voxel[c]);
  return combine_channels(channels.mode, first);
}

class CombinedSource final : public DerivedSource {
 public:
  explicit CombinedSource(const Layer& layer)
      : DerivedSource(layer.volume.source), volume_(layer.volume), channels_(layer.channels) {}

  void read(const Box& box, int frame, std::byte* out) const override {
    std::ranges::copy(read_reduced(volume_, channels_, box, frame), reinterpret_cast<float*>(out));
  }

 private:
  Volume volume_;
  Channels channels_;
};

/// A layer's volume with one f32 for each voxel, into which its channels are combined.
Volume combined_volume(const Layer& layer) {
  const Volume& volume = layer.volume;
  return {.name = volume.name,
          .layout = {volume.layout.dims, ScalarType::F32, 1},
          .frames = volume.frames,
          .geometry = volume.geometry,
          .source = std::make_shared<CombinedSource>(layer)};
}

}  // namespace

Volume shown_volume(const Layer& layer) {
  check_frame(layer.volume, layer.frame);
  Volume volume = layer.volume.frames > 1 ? one_frame(layer.volume, layer.frame) : layer.volume;
  const auto [mode, index] = layer.channels;
  const int count = volume.layout.channels;
  if (mode == ChannelMode::Single || layer.style != LayerStyle::Image) {
    check_channel(volume, mode == ChannelMode::Single ? index : 0);
    return count == 1 ? volume : extract_channel(volume, mode == ChannelMode::Single ? index : 0);
  }
  if (count == 1 && (mode == ChannelMode::Color || mode == ChannelMode::Sum)) return volume;
  if (mode == ChannelMode::Color || count > 4) {
    fail("{}: this needs one value for each voxel; choose one of its {} channels, as with --channels", volume.name,
         count);
  }
  return combined_volume({volume, 0, layer.channels});
}

std::vector<double> read_reduced(const Volume& volume, Channels channels, const Box& box, int frame) {
  std::vector<double> values = read_real(volume, box, frame);
  const std::size_t count = volume.layout.channels;
  if (count == 1 && channels.mode == ChannelMode::Color) return values;
  for (std::size_t i = 0; i < values.size() / count; ++i)
    values[i] = reduce_voxel({&values[i * count], count}, channels);
  values.resize(values.size() / count);
  return values;
}

bool shows_stored_values(const Layer& layer) {
  const ChannelMode mode = layer.channels.mode;
  return mode == ChannelMode::Color ||
         (layer.volume.layout.channels == 1 && (mode == ChannelMode::Single || mode == ChannelMode::Sum));
}

Statistics shown_statistics(const Layer& layer, const Statistics& whole, const Progress& progress) {
  const Volume& volume = layer.volume;
  if (shows_stored_values(layer)) return whole;
  if (whole.estimated) {
    Statistics shown = shown_statistics({sample_of(volume), layer.frame, layer.channels}, {}, progress);
    shown.estimated = true;
    return shown;
  }
  if (layer.channels.mode == ChannelMode::Single) {
    return compute_statistics(extract_channel(volume, layer.channels.index), layer.frame, progress);
  }
  return compute_statistics(combined_volume(layer), layer.frame, progress);
}

}  // namespace voxloupe
