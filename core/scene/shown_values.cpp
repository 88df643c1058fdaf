#include "core/scene/shown_values.hpp"

#include <algorithm>
#include <span>

#include "core/support/error.hpp"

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

/// One frame of a layer whose channels are combined, as f64.
class CombinedSource final : public VoxelSource {
 public:
  explicit CombinedSource(const Layer& layer)
      : volume_(one_frame(layer.volume, layer.frame)), channels_(layer.channels) {}

  void read(const Box& box, int /*frame*/, std::byte* out) const override {
    std::ranges::copy(read_reduced(volume_, channels_, box, 0), reinterpret_cast<double*>(out));
  }
  glm::ivec3 chunk_size() const override { return volume_.source->chunk_size(); }
  void prefetch(const Box& box, int /*frame*/) const override { volume_.source->prefetch(box, 0); }

 private:
  Volume volume_;
  Channels channels_;
};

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
  return {.name = volume.name,
          .layout = {volume.layout.dims, ScalarType::F64, 1},
          .geometry = volume.geometry,
          .source = std::make_shared<CombinedSource>(layer)};
}

std::vector<double> read_real(const Volume& volume, const Box& box, int frame) {
  return with_type(volume.layout.type, [&](auto zero) {
    std::vector<decltype(zero)> stored(voxel_count(box.size()) * volume.layout.channels);
    volume.source->read(box, frame, reinterpret_cast<std::byte*>(stored.data()));
    std::vector<double> real(stored.size());
    std::ranges::transform(stored, real.begin(), [&](auto value) { return volume.scale.real(double(value)); });
    return real;
  });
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

}  // namespace voxloupe
