#include "core/volume/memory_source.hpp"

#include <sys/mman.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <cstring>

#include "core/support/host_memory.hpp"
#include "core/volume/chunk_walk.hpp"
#include "core/volume/pieces.hpp"

namespace voxloupe {
namespace {

std::shared_ptr<MemorySource> copy_chunk_by_chunk(const Volume& volume, const Progress& progress) {
  const VoxelLayout& layout = volume.layout;
  auto memory = std::make_shared<MemorySource>(layout, volume.frames);
  for (int frame = 0; frame < volume.frames; ++frame) {
    const Progress share = stage(progress, double(frame) / volume.frames, double(frame + 1) / volume.frames);
    std::byte* out = memory->data() + frame * layout.frame_bytes();
    for_each_chunk(volume, frame, share, [&](const Box& box, std::span<const std::byte> voxels) {
      const std::size_t row = box.size().x * layout.voxel_bytes();
      for_each_row(box, [&](const Box& part) {
        std::memcpy(out + linear_index(part.begin, layout.dims) * layout.voxel_bytes(), voxels.data(), row);
        voxels = voxels.subspan(row);
      });
    });
  }
  return memory;
}

}  // namespace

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
  const std::size_t voxel = layout_.voxel_bytes();
  const std::size_t row = box.size().x * voxel;
  const std::byte* voxels = resident(frame);
  for_each_row(box, [&](const Box& part) {
    std::memcpy(out, voxels + linear_index(part.begin, layout_.dims) * voxel, row);
    out += row;
  });
}

Volume in_memory(Volume volume, const Progress& progress) {
  if (volume.source->resident(0) != nullptr) return volume;
  if (is_chunked(volume)) {
    volume.source = copy_chunk_by_chunk(volume, progress);
    return volume;
  }
  const Pieces pieces = shared_pieces(volume.layout);
  const std::size_t count = pieces.count() * volume.frames;
  auto memory = std::make_shared<MemorySource>(volume.layout, volume.frames);
  std::atomic<std::size_t> done = 0;
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
    const std::size_t frame = i / pieces.count();
    const Box box = pieces.box(i % pieces.count());
    volume.source->read(box, int(frame), memory->data() + frame * volume.layout.frame_bytes() + pieces.offset(box));
    progress.report(double(++done) / double(count));
  });
  volume.source = std::move(memory);
  return volume;
}

}  // namespace voxloupe
