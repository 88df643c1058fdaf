#include "viewer/live/intake.hpp"

#include <algorithm>
#include <functional>

#include "core/volume/memory_source.hpp"
#include "viewer/files/first_picture.hpp"
#include "viewer/live/channels_first.hpp"

namespace voxloupe {
namespace {

Layer without_voxels(Layer layer) {
  DataSet data = *layer.data;
  data.volume.source.reset();
  attach({&layer, 1}, std::move(data));
  return layer;
}

}  // namespace

/// Null for voxels that do not suit the GPU, or that it has no room for.
std::shared_ptr<const VoxelSource> Intake::onto_gpu(const Parcel& parcel, const std::shared_ptr<Engine>& engine) {
  const VoxelLayout& layout = parcel.volume.layout;
  const bool suits = engine && GpuVoxels::suits(engine->backend(), parcel.volume);
  const bool same_engine = std::exchange(owner_, engine).lock() == engine;
  std::erase_if(versions_, [&](const GpuVoxels& old) { return !suits || !same_engine || old.layout() != layout; });
  if (!suits) return nullptr;
  engine->drop_unused();
  try {
    const auto spare = std::ranges::find_if(versions_, &GpuVoxels::is_unread);
    GpuVoxels& next = spare != versions_.end() ? *spare : versions_.emplace_back(engine->backend(), layout);
    return next.fill(engine->backend(), *parcel.buffer);
  } catch (const Error&) {
    return nullptr;
  }
}

Arrival Intake::take(Parcel parcel, const SharedEngine& engine, const Progress& progress) {
  Volume& volume = parcel.volume;
  if (!parcel.channels_first) volume.source = onto_gpu(parcel, engine.started());
  const bool on_gpu = !parcel.channels_first && volume.source != nullptr;
  if (!volume.source) {
    auto memory = std::make_shared<MemorySource>(volume.layout, volume.frames);
    try {
      parcel.buffer->copy_to_host(memory->data(), volume.bytes());
    } catch (const Error&) {
      throw Cancelled();  // the GPU has failed, which the window tells
    }
    volume.source = std::move(memory);
  }
  parcel.buffer.reset();
  if (parcel.channels_first) volume = with_channels_first(std::move(volume), progress);

  const FileRequest file = live_file(volume.name);
  if (!alone_.data || alone_.volume.layout != volume.layout) {
    LoadedVolume loaded{volume, "Live", std::string(name_of(volume.layout.type))};
    Layer as_overlay = without_voxels(first_picture(loaded, file, true, progress).front());
    alone_ = without_voxels(first_picture(loaded, file, false, progress).front());
    as_overlay_ = std::move(as_overlay);
  }
  return {volume, alone_, as_overlay_, owner_, on_gpu, on_gpu ? GpuVoxels::bytes_for(volume.layout) : volume.bytes()};
}

void Intake::trim() {
  if (const std::shared_ptr<Engine> engine = owner_.lock()) engine->drop_unused();
  std::erase_if(versions_, std::mem_fn(&GpuVoxels::is_unread));
}

}  // namespace voxloupe
