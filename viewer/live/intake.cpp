#include "viewer/live/intake.hpp"

#include <algorithm>

#include "core/engine/texels.hpp"
#include "core/volume/memory_source.hpp"

namespace voxloupe {
namespace {

bool is_unread(const std::shared_ptr<Texture>& texture) { return texture.use_count() == 1; }

}  // namespace

/// Null for voxels that a texture would not hold exactly, or has no room for.
std::shared_ptr<const VoxelSource> Intake::into_texture(const Parcel& parcel, const std::shared_ptr<Engine>& engine) {
  const VoxelLayout& layout = parcel.volume.layout;
  if (owner_.lock() != engine) textures_.clear();
  owner_ = engine;
  std::erase_if(textures_, [&](const auto& texture) { return texture->layout() != layout; });
  if (!engine || engine->backend().kind() != BackendChoice::Cuda) return nullptr;
  if (parcel.volume.frames > 1 || texture_layout(layout) != layout) return nullptr;

  // Allocating and freeing an array stalls the GPU. One that no volume and no cache holds any more is written again.
  engine->drop_unused();
  auto spare = std::ranges::find_if(textures_, is_unread);
  if (spare == textures_.end()) {
    try {
      if (engine->backend().spare_memory() / 2 < layout.frame_bytes()) return nullptr;  // drawing needs some too
      spare = textures_.insert(spare, engine->backend().create_texture(layout));
    } catch (const Error&) {
      return nullptr;
    }
  }
  (*spare)->write(layout.box(), packed(parcel.staging->data(), layout.dims, layout.voxel_bytes()));
  return resident_volume(engine->backend(), *spare, layout.channels).source;
}

Arrival Intake::take(Parcel parcel, const CurrentEngine& engine, const Progress& progress) {
  Volume& volume = parcel.volume;
  volume.source = into_texture(parcel, engine);
  const bool on_gpu = volume.source != nullptr;
  if (!on_gpu) {
    auto memory = std::make_shared<MemorySource>(volume.layout, volume.frames);
    parcel.staging->copy_to_host(memory->data(), volume.layout.frame_bytes() * volume.frames);
    volume.source = std::move(memory);
  }
  parcel.staging.reset();
  if (!on_gpu) prepare_ahead(engine, volume);

  const FileRequest file = live_file(volume.name);
  if (!first_.details || first_.layer.volume.layout != volume.layout) {
    LoadedVolume loaded{volume, "Live", std::string(name_of(volume.layout.type))};
    first_as_overlay_ = first_picture(loaded, file, true, progress).front();
    first_ = first_picture(loaded, file, false, progress).front();
    first_.layer.volume.source = first_as_overlay_.layer.volume.source = nullptr;
  }
  return {{file, volume, {first_}}, first_as_overlay_, owner_, on_gpu};
}

void Intake::trim() {
  if (const std::shared_ptr<Engine> engine = owner_.lock()) engine->drop_unused();
  std::erase_if(textures_, is_unread);
}

}  // namespace voxloupe
