#include "core/engine/texels.hpp"

#include <algorithm>
#include <cstring>

#include "core/scene/color.hpp"

namespace voxloupe {
namespace {

/// Reads a volume as texels, a slice at a time, so that no second copy of it is made on the way to the GPU.
class ConvertingSource final : public VoxelSource {
 public:
  ConvertingSource(const Volume& volume, TexelSelection selection) : volume_(volume), selection_(selection) {}

  void read(const Box& box, int frame, std::byte* out) const override {
    const VoxelLayout& layout = volume_.layout;
    const std::size_t count = voxel_count({box.size().x, box.size().y, 1});
    const std::size_t slice_bytes = count * texture_layout(layout, selection_.first_channel).voxel_bytes();
    std::vector<std::byte> slice(count * layout.voxel_bytes());
    for (int z = box.begin.z; z < box.end.z; ++z, out += slice_bytes) {
      volume_.source->read({{box.begin.x, box.begin.y, z}, {box.end.x, box.end.y, z + 1}}, frame, slice.data());
      convert_voxels(layout, selection_, slice.data(), count, out);
    }
  }

 private:
  const Volume& volume_;
  TexelSelection selection_;
};

}  // namespace

VoxelLayout texture_layout(const VoxelLayout& voxels, int first_channel) {
  const int channels = voxels.channels - first_channel;
  return {voxels.dims, size_of(voxels.type) > 2 ? ScalarType::F32 : voxels.type, channels > 2 ? 4 : channels};
}

void convert_voxels(const VoxelLayout& voxels, TexelSelection selection, const std::byte* from, std::size_t count,
                    std::byte* to) {
  const int padded = texture_layout(voxels, selection.first_channel).channels;
  const int kept = std::min(voxels.channels - selection.first_channel, padded);
  with_type(voxels.type, [&](auto zero) {
    using Voxel = decltype(zero);
    using Texel = std::conditional_t<(sizeof(Voxel) > 2), float, Voxel>;
    const auto convert = [&](Voxel value) {
      if constexpr (sizeof(Voxel) > 2 && std::is_integral_v<Voxel>) {
        if (selection.label_keys) return label_key(std::int64_t(value));
      }
      return Texel(value);
    };
    const Voxel* voxel = reinterpret_cast<const Voxel*>(from) + selection.first_channel;
    auto* texel = reinterpret_cast<Texel*>(to);
    for (std::size_t i = 0; i < count; ++i, voxel += voxels.channels) {
      for (int c = 0; c < padded; ++c) *texel++ = c < kept ? convert(voxel[c]) : Texel{};
    }
  });
}

std::shared_ptr<const Texture> upload_texels(Backend& backend, const Volume& volume, int frame,
                                             TexelSelection selection) {
  if (const auto* resident = dynamic_cast<const TextureSource*>(volume.source.get())) {
    if (auto texture = resident->texture_on(backend)) return texture;
  }
  const VoxelLayout layout = texture_layout(volume.layout, selection.first_channel);
  if (layout == volume.layout) return backend.upload(*volume.source, layout, frame);
  return backend.upload(ConvertingSource(volume, selection), layout, frame);
}

Volume resident_volume(const Backend& owner, std::shared_ptr<Texture> texture, int channels) {
  const VoxelLayout layout{texture->layout().dims, texture->layout().type, channels};
  return {.layout = layout, .source = std::make_shared<TextureSource>(owner, std::move(texture), channels)};
}

void TextureSource::read(const Box& box, int /*frame*/, std::byte* out) const {
  const std::size_t texel = texture_->layout().voxel_bytes();
  if (channels_ == texture_->layout().channels) {
    texture_->read(box, packed(out, box.size(), texel));
    return;
  }
  const std::size_t voxel = channels_ * size_of(texture_->layout().type);
  std::vector<std::byte> padded(voxel_count(box.size()) * texel);
  texture_->read(box, packed(padded.data(), box.size(), texel));
  for (std::size_t i = 0; i < padded.size(); i += texel, out += voxel) std::memcpy(out, &padded[i], voxel);
}

}  // namespace voxloupe
