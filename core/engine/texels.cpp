#include "core/engine/texels.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <span>

#include "core/scene/color.hpp"

namespace voxloupe {
namespace {

/// Converts what is read, so that no second copy of a volume is made on the way to the GPU.
class ConvertingSource final : public DerivedSource {
 public:
  ConvertingSource(Volume volume, TexelSelection selection)
      : DerivedSource(volume.source), volume_(std::move(volume)), selection_(std::move(selection)) {}

  void read(const Box& box, int frame, std::byte* out) const override {
    const std::size_t count = voxel_count(box.size());
    std::vector<std::byte> voxels(count * volume_.layout.voxel_bytes());
    volume_.source->read(box, frame, voxels.data());
    if (!selection_.labels.shows_all()) clear_hidden_labels(voxels);
    convert_voxels(volume_.layout, selection_, voxels.data(), count, out);
  }

 private:
  void clear_hidden_labels(std::span<std::byte> voxels) const {
    const ValueScale scale = volume_.scale;
    with_type(volume_.layout.type, [&]<class T>(T) {
      const auto label_of = [&](T value) {
        if constexpr (std::is_integral_v<T>) {
          if (scale == ValueScale{}) return std::int64_t(value);
        }
        return std::int64_t(std::llrint(scale.real(double(value))));
      };
      const auto empty = T(float((0 - scale.intercept) / scale.slope));
      std::int64_t last = 0;
      bool shows = true;
      for (T& value : std::span(reinterpret_cast<T*>(voxels.data()), voxels.size() / sizeof(T))) {
        if (const std::int64_t label = label_of(value); label != last) shows = selection_.labels.shows(last = label);
        if (!shows) value = empty;
      }
    });
  }

  Volume volume_;
  TexelSelection selection_;
};

/// Reports how much of a frame has been read, and so lets an upload be cancelled.
class ReportingSource final : public DerivedSource {
 public:
  ReportingSource(std::shared_ptr<const VoxelSource> source, glm::ivec3 dims, const Progress& progress)
      : DerivedSource(std::move(source)), all_(double(voxel_count(dims))), progress_(progress) {}

  void read(const Box& box, int frame, std::byte* out) const override {
    original().read(box, frame, out);
    progress_.report(double(done_ += voxel_count(box.size())) / all_);
  }
  const std::byte* resident(int frame) const override { return original().resident(frame); }

 private:
  double all_;
  const Progress& progress_;
  mutable std::atomic<std::size_t> done_ = 0;
};

}  // namespace

VoxelLayout texture_layout(const VoxelLayout& voxels, int first_channel) {
  const int channels = voxels.channels - first_channel;
  return {voxels.dims, size_of(voxels.type) > 2 ? ScalarType::F32 : voxels.type, channels > 2 ? 4 : channels};
}

void convert_voxels(const VoxelLayout& voxels, const TexelSelection& selection, const std::byte* from,
                    std::size_t count, std::byte* to) {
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

std::shared_ptr<const VoxelSource> texel_source(const Volume& volume, const TexelSelection& selection) {
  if (texture_layout(volume.layout, selection.first_channel) == volume.layout && selection.labels.shows_all())
    return volume.source;
  return std::make_shared<ConvertingSource>(volume, selection);
}

std::shared_ptr<const Texture> upload_texels(Backend& backend, const Volume& volume, int frame,
                                             const TexelSelection& selection, const Progress& progress) {
  if (auto texture = own_texture(backend, volume); texture && selection.labels.shows_all()) return texture;
  return backend.upload(ReportingSource(texel_source(volume, selection), volume.layout.dims, progress),
                        texture_layout(volume.layout, selection.first_channel), frame);
}

std::shared_ptr<Texture> own_texture(const Backend& backend, const Volume& volume) {
  const auto* source = dynamic_cast<const TextureSource*>(volume.source.get());
  return source != nullptr ? source->texture_on(backend) : nullptr;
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
