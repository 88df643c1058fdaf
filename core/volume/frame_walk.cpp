#include "core/volume/frame_walk.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <algorithm>

#include "core/support/parallel.hpp"
#include "core/volume/tiling.hpp"

namespace voxloupe {

void walk_frame(const Volume& volume, int frame, const Progress& progress,
                const std::function<void(const Box&, std::span<const std::byte>)>& use) {
  const VoxelSource& source = *volume.source;
  const Pieces pieces(volume.layout, 1 << 20);
  const Tiling tiles = is_chunked(volume) ? Tiling(volume.layout.box(), source.chunk_size()) : Tiling(pieces);
  const std::byte* resident = is_chunked(volume) ? nullptr : source.resident(frame);
  constexpr std::size_t kAhead = 64;
  for (std::size_t i = 0; i < std::min(kAhead, tiles.count()); ++i) source.prefetch(tiles.box(i), frame);

  tbb::enumerable_thread_specific<std::vector<std::byte>> buffers;
  in_parallel(tiles.count(), progress, [&](std::size_t i) {
    const Box box = tiles.box(i);
    const std::size_t bytes = pieces.bytes(box);
    if (resident != nullptr) return use(box, {resident + pieces.offset(box), bytes});
    if (i + kAhead < tiles.count()) source.prefetch(tiles.box(i + kAhead), frame);
    std::vector<std::byte>& buffer = buffers.local();
    buffer.resize(std::max(buffer.size(), bytes));
    source.read(box, frame, buffer.data());
    use(box, std::span(buffer).first(bytes));
  });
}

}  // namespace voxloupe
