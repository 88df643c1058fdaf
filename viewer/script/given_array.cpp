#include "viewer/script/given_array.hpp"

#include "core/support/host_memory.hpp"
#include "core/volume/memory_source.hpp"
#include "viewer/live/given_volume.hpp"
#include "viewer/live/gpu_voxels.hpp"
#include "viewer/script/lazy_array.hpp"

namespace voxloupe::script {
namespace {

Volume described_volume(const Json& description) {
  Volume volume;
  VoxelLayout& layout = volume.layout;
  bool complex = false;
  read_members(description, [&](Record& record) {
    record.require("dims");
    record.vector("dims", layout.dims, {1, INT32_MAX});
    record.choice("type", layout.type);
    record.number("channels", layout.channels, {1, 4096});
    record.number("frames", volume.frames, {1, INT32_MAX});
    record.flag("complex", complex);
  });
  volume.channel_kind = given_channel_kind(layout, complex);
  return volume;
}

/// Null where the GPU is short of room, or cannot share it.
std::unique_ptr<SharedBuffer> gpu_buffer(const Backend& backend, std::size_t bytes) {
  try {
    return backend.can_spare(2 * bytes) ? std::make_unique<SharedBuffer>(backend.gpu(), bytes) : nullptr;
  } catch (const Error&) {
    return nullptr;
  }
}

/// Null where the voxels cannot go from GPU memory into a texture, and must come through the host.
std::shared_ptr<const VoxelSource> receive_on_gpu(int socket, const Volume& volume, const Json& uuid,
                                                  Backend& backend) {
  GpuUuid gpu{};
  std::ranges::copy(uuid.get<std::array<std::uint8_t, 16>>(), gpu.begin());
  if (!draws_on(backend, gpu) || !GpuVoxels::suits(backend, volume)) return nullptr;
  const std::unique_ptr<SharedBuffer> buffer = gpu_buffer(backend, volume.layout.frame_bytes());
  if (!buffer) return nullptr;
  send_message(socket, {{"handle", std::vector<std::uint8_t>(buffer->handle().begin(), buffer->handle().end())}});
  if (!receive_message(socket).value("copied", false)) return nullptr;
  try {
    return GpuVoxels(backend, volume.layout).fill(backend, *buffer);
  } catch (const Error&) {
    return nullptr;
  }
}

std::shared_ptr<const VoxelSource> receive_on_host(int socket, const Volume& volume) {
  const double bytes = given_bytes(volume);
  if (bytes > double(available_memory()))
    fail("there is not enough memory for a copy of {:.3g} GB; give a file or a Zarr array instead", bytes / 1e9);
  auto memory = std::make_shared<MemorySource>(volume.layout, volume.frames);
  send_message(socket, {{"bytes", std::size_t(bytes)}});
  receive_bytes(socket, {memory->data(), std::size_t(bytes)});
  return memory;
}

}  // namespace

Volume receive_array(int socket, const Json& description, std::vector<io::Descriptor> files, SharedEngine& engine) {
  Volume volume = described_volume(description);
  if (description.contains("chunk")) {
    volume.source = lazy_source(volume, description.at("chunk").get<std::vector<std::int64_t>>(), std::move(files));
  } else if (description.contains("gpu")) {
    const std::shared_ptr<Engine> started = engine.get();
    started->drop_unused();
    volume.source = receive_on_gpu(socket, volume, description.at("gpu"), started->backend());
  }
  if (!volume.source) volume.source = receive_on_host(socket, volume);
  return volume;
}

}  // namespace voxloupe::script
