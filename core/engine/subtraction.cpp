#include "core/engine/subtraction.hpp"

#include "core/engine/slice.hpp"
#include "core/engine/texels.hpp"
#include "core/engine/texture_key.hpp"
#include "core/scene/shown_values.hpp"
#include "core/volume/diff.hpp"
#include "core/volume/memory_source.hpp"

namespace voxloupe {
namespace {

bool is_rounded_in_textures(const Volume& volume) { return texture_layout(volume.layout).type != volume.layout.type; }

/// value_count of them for each voxel. A long double holds any 64-bit integer.
std::vector<long double> exact_values(const Layer& layer, const Box& box) {
  const Volume& volume = layer.volume;
  const ChannelMode mode = layer.channels.mode;
  if (mode != ChannelMode::Color && mode != ChannelMode::Single) {
    const std::vector<double> combined = read_reduced(volume, layer.channels, box, layer.frame);
    return {combined.begin(), combined.end()};
  }
  return read_real<long double>(mode == ChannelMode::Single ? extract_channel(volume, layer.channels.index) : volume,
                                box, layer.frame);
}

class DifferenceSource final : public VoxelSource {
 public:
  DifferenceSource(const Layer& a, const Layer& b) : a_(a), b_(b) {}

  void read(const Box& box, int /*frame*/, std::byte* out) const override {
    const std::vector<long double> own = exact_values(a_, box);
    const std::vector<long double> taken = exact_values(b_, box);
    // One value is taken from every channel; or of a complex number, from its real part.
    const std::size_t spread = own.size() / taken.size();
    const bool real_part_only = a_.volume.channel_kind == ChannelKind::Complex;
    for (std::size_t i = 0; i < own.size(); ++i) {
      reinterpret_cast<float*>(out)[i] = float(own[i] - (real_part_only && i % spread != 0 ? 0 : taken[i / spread]));
    }
  }

 private:
  const Layer& a_;
  const Layer& b_;
};

}  // namespace

bool subtracts_exactly(const Layer& a, const Layer& b) {
  return (is_rounded_in_textures(a.volume) || is_rounded_in_textures(b.volume)) && share_grid(a.volume, b.volume);
}

Volume exact_difference(const Layer& a, const Layer& b, const Progress& progress) {
  for (const Layer* layer : {&a, &b}) mode_in_effect(*layer);  // refuses channels that the volume cannot give
  return in_memory({.layout = {a.volume.layout.dims, ScalarType::F32, value_count(a)},
                    .source = std::make_shared<DifferenceSource>(a, b)},
                   progress);
}

std::string subtraction_warning(const Volume& a, const Volume& b) {
  if (share_grid(a, b)) return "";
  const std::string cause =
      a.layout.dims == b.layout.dims
          ? fmt::format("{} lies on another grid than {}", b.name, a.name)
          : fmt::format("The shapes differ: {} has {}, and {} has {}", a.name, shape_text(a), b.name, shape_text(b));
  return fmt::format(
      "{}. So {} is sampled in the world{}.", cause, b.name,
      is_rounded_in_textures(a) || is_rounded_in_textures(b) ? ", and both are rounded to 32-bit floats" : "");
}

}  // namespace voxloupe
