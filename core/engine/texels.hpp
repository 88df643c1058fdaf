#pragma once

// Between a volume's voxels and a texture's texels.

#include "core/backend/backend.hpp"
#include "core/support/progress.hpp"
#include "core/volume/label_choice.hpp"

namespace voxloupe {

/// Which part of a volume a texture holds.
struct TexelSelection {
  int first_channel = 0;    // and up to three more
  bool label_keys = false;  // wide integers become their label_key, not the nearest float
  LabelChoice labels;       // the others become 0

  bool operator==(const TexelSelection&) const = default;
};

/// The data's own width where textures have it, and otherwise f32. Three channels are padded to four.
VoxelLayout texture_layout(const VoxelLayout& voxels, int first_channel = 0);

/// Turns `count` voxels into texels of texture_layout.
void convert_voxels(const VoxelLayout& voxels, const TexelSelection& selection, const std::byte* from,
                    std::size_t count, std::byte* to);

/// Reads a volume as texels of texture_layout.
std::shared_ptr<const VoxelSource> texel_source(const Volume& volume, const TexelSelection& selection);
std::shared_ptr<const Texture> upload_texels(Backend& backend, const Volume& volume, int frame,
                                             const TexelSelection& selection, const Progress& progress = {});
/// The texture that a volume lives in, if it does so on this back end; otherwise null.
std::shared_ptr<Texture> own_texture(const Backend& backend, const Volume& volume);

/// Voxels that live in a texture, as the results of operations do. Its own back end draws them without a copy.
class TextureSource : public VoxelSource {
 public:
  TextureSource(const Backend& owner, std::shared_ptr<Texture> texture, int channels)
      : owner_(&owner), texture_(std::move(texture)), channels_(channels) {}

  void read(const Box& box, int frame, std::byte* out) const override;
  /// Null for any other back end.
  std::shared_ptr<Texture> texture_on(const Backend& backend) const { return &backend == owner_ ? texture_ : nullptr; }

 private:
  const Backend* owner_;  // only compared
  std::shared_ptr<Texture> texture_;
  int channels_;
};

/// A volume of a texture's first `channels`, with unit spacing.
Volume resident_volume(const Backend& owner, std::shared_ptr<Texture> texture, int channels);

}  // namespace voxloupe
