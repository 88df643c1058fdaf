#include "core/volume/memory_source.hpp"

#include <sys/mman.h>

#include "core/support/host_memory.hpp"
#include "core/support/parallel.hpp"
#include "core/volume/frame_walk.hpp"
#include "core/volume/rows.hpp"
#include "core/volume/tiling.hpp"

namespace voxloupe {

void MemorySource::Unmap::operator()(std::byte* bytes) const {
  munmap(bytes, size);
  count_voxel_memory(-std::ptrdiff_t(size));
}

MemorySource::MemorySource(const VoxelLayout& layout, int frames) : layout_(layout), bytes_(nullptr, Unmap{0}) {
  const double wanted = double(layout.voxel_bytes()) * layout.dims.x * layout.dims.y * layout.dims.z * frames;
  const std::size_t size = layout.frame_bytes() * frames + kResidentSlack;
  const bool there = wanted < kUncheckedBytes || wanted <= double(available_memory());
  void* bytes = there ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) : MAP_FAILED;
  if (bytes == MAP_FAILED) {
    throw OutOfMemory(fmt::format("there is not enough memory for {:.3g} GB of voxels", wanted / 1e9));
  }
  count_voxel_memory(std::ptrdiff_t(size));
  madvise(bytes, size, MADV_HUGEPAGE);  // rays stride across slices, which small pages make slow
  bytes_ = {static_cast<std::byte*>(bytes), Unmap{size}};
}

void MemorySource::read(const Box& box, int frame, std::byte* out) const {
  copy_box(box, layout_.voxel_bytes(), resident(frame), layout_.box(), out, box);
}

Volume in_memory(Volume volume, const Progress& progress) {
  if (volume.source->resident(0) != nullptr) return volume;
  const VoxelLayout& layout = volume.layout;
  auto memory = std::make_shared<MemorySource>(layout, volume.frames);
  const auto start_of = [&](int frame) { return memory->data() + frame * layout.frame_bytes(); };
  if (is_chunked(volume)) {
    for (int frame = 0; frame < volume.frames; ++frame) {
      const Progress share = nth_stage(progress, frame, volume.frames);
      walk_frame(volume, frame, share, [&](const Box& box, std::span<const std::byte> voxels) {
        copy_box(box, layout.voxel_bytes(), voxels.data(), box, start_of(frame), layout.box());
      });
    }
  } else {
    // Each piece is read straight into its place.
    const Pieces pieces = shared_pieces(layout);
    in_parallel(pieces.count() * volume.frames, progress, [&](std::size_t i) {
      const auto frame = int(i / pieces.count());
      const Box box = pieces.box(i % pieces.count());
      volume.source->read(box, frame, start_of(frame) + pieces.offset(box));
    });
  }
  volume.source = std::move(memory);
  return volume;
}

}  // namespace voxloupe
