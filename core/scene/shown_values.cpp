#include "core/scene/shown_values.hpp"

#include <algorithm>
#include <span>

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

}  // namespace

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
