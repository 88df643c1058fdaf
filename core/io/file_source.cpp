#include "core/io/file_source.hpp"

#include "core/io/bytes/byte_order.hpp"
#include "core/io/reader.hpp"

namespace voxloupe::io {

void FileSource::read(const Box& box, int frame, std::byte* out) const {
  const std::uint64_t voxel = layout_.voxel_bytes();
  const int rows_at_once = box.size().x == layout_.dims.x ? box.size().y : 1;
  const std::size_t run = voxel * box.size().x * rows_at_once;
  naming(first_.file->path(), [&] {
    for (int z = box.begin.z; z < box.end.z; ++z) {
      const std::uint64_t slice = first_.offset + (std::uint64_t(frame) * layout_.dims.z + z) * slice_stride_;
      for (int y = box.begin.y; y < box.end.y; y += rows_at_once, out += run) {
        first_.file->read(slice + (std::uint64_t(y) * layout_.dims.x + box.begin.x) * voxel, {out, run});
        if (big_endian_) swap_bytes({out, run}, size_of(layout_.type));
      }
    }
  });
}

}  // namespace voxloupe::io
