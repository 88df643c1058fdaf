#include "core/volume/chunk_walk.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>

#include "core/support/grid.hpp"
#include "core/support/stop_scope.hpp"

namespace voxloupe {

void for_each_chunk(const Volume& volume, int frame, const Progress& progress,
                    const std::function<void(const Box&, std::span<const std::byte>)>& use) {
  constexpr std::size_t kAhead = 64;
  const glm::ivec3 dims = volume.layout.dims;
  const glm::ivec3 size = glm::min(volume.source->chunk_size(), dims);
  const glm::ivec3 counts = (dims - 1) / size + 1;
  const std::size_t count = voxel_count(counts);
  const auto box_of = [&](std::size_t chunk) {
    const glm::ivec3 begin = place_of(chunk, counts) * size;
    return Box{begin, begin + glm::min(size, dims - begin)};
  };
  for (std::size_t chunk = 0; chunk < std::min(kAhead, count); ++chunk) volume.source->prefetch(box_of(chunk), frame);

  tbb::enumerable_thread_specific<std::vector<std::byte>> buffers;
  std::atomic<std::size_t> next = 0;  // so that they are read in the order of prefetching
  std::atomic<std::size_t> done = 0;
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t) {
    if (tbb::is_current_task_group_canceling()) return;
    const StopScope scope(progress.stop);
    const std::size_t chunk = next++;
    if (chunk + kAhead < count) volume.source->prefetch(box_of(chunk + kAhead), frame);
    const Box box = box_of(chunk);
    std::vector<std::byte>& buffer = buffers.local();
    const std::size_t bytes = voxel_count(box.size()) * volume.layout.voxel_bytes();
    buffer.resize(std::max(buffer.size(), bytes));
    volume.source->read(box, frame, buffer.data());
    use(box, std::span(buffer).first(bytes));
    progress.report(double(++done) / double(count));
  });
}

}  // namespace voxloupe
