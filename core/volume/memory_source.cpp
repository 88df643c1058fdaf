#include "core/volume/memory_source.hpp"

#include <sys/mman.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <cstring>

namespace voxloupe {

void MemorySource::Unmap::operator()(std::byte* bytes) const { munmap(bytes, size); }

MemorySource::MemorySource(const VoxelLayout& layout, int frames) : layout_(layout), bytes_(nullptr, Unmap{0}) {
  const double wanted = double(layout.voxel_bytes()) * layout.dims.x * layout.dims.y * layout.dims.z * frames;
  const std::size_t size = layout.frame_bytes() * frames + kResidentSlack;
  void* bytes =
      wanted < 0x1p62 ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) : MAP_FAILED;
  if (bytes == MAP_FAILED) fail("there is not enough memory for {:.3g} GB of voxels", wanted / 1e9);
  madvise(bytes, size, MADV_HUGEPAGE);  // rays stride across slices, which small pages make slow
  bytes_ = {static_cast<std::byte*>(bytes), Unmap{size}};
}

void MemorySource::read(const Box& box, int frame, std::byte* out) const {
  const std::size_t voxel = layout_.voxel_bytes();
  const std::size_t row = box.size().x * voxel;
  const std::byte* voxels = resident(frame);
  for (std::size_t z = box.begin.z; z < std::size_t(box.end.z); ++z) {
    for (int y = box.begin.y; y < box.end.y; ++y, out += row) {
      std::memcpy(out, voxels + ((z * layout_.dims.y + y) * layout_.dims.x + box.begin.x) * voxel, row);
    }
  }
}

Volume in_memory(Volume volume, const Progress& progress) {
  if (volume.source->resident(0) != nullptr) return volume;
  const glm::ivec3 dims = volume.layout.dims;
  const std::size_t slice_bytes = volume.layout.frame_bytes() / dims.z;
  const std::size_t slices = std::size_t(dims.z) * volume.frames;
  auto memory = std::make_shared<MemorySource>(volume.layout, volume.frames);
  std::atomic<std::size_t> done = 0;
  tbb::parallel_for(std::size_t{0}, slices, [&](std::size_t slice) {
    const int z = int(slice % dims.z);
    volume.source->read({{0, 0, z}, {dims.x, dims.y, z + 1}}, int(slice / dims.z),
                        memory->data() + slice * slice_bytes);
    progress.report(double(++done) / double(slices));
  });
  volume.source = std::move(memory);
  return volume;
}

}  // namespace voxloupe
