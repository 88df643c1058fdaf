#include "core/io/file_source.hpp"

#include "core/io/bytes/byte_order.hpp"
#include "core/io/reader.hpp"

namespace voxloupe::io {

void FileSource::read(const Box& box, int frame, std::byte* out) const {
  const std::uint64_t voxel = layout_.voxel_bytes();
  // One read takes as much as lies in one piece in the file.
  const glm::ivec3 size = box.size();
  const bool whole_rows = size.x == layout_.dims.x;
  const bool whole_slices = whole_rows && size.y == layout_.dims.y && slice_stride_ == voxel * size.x * size.y;
  const glm::ivec3 at_once(size.x, whole_rows ? size.y : 1, whole_slices ? size.z : 1);
  const std::size_t run = voxel * voxel_count(at_once);
  naming(first_.file->path(), [&] {
    for (int z = box.begin.z; z < box.end.z; z += at_once.z) {
      const std::uint64_t slice = first_.offset + (std::uint64_t(frame) * layout_.dims.z + z) * slice_stride_;
      for (int y = box.begin.y; y < box.end.y; y += at_once.y, out += run) {
        first_.file->read(slice + (std::uint64_t(y) * layout_.dims.x + box.begin.x) * voxel, {out, run});
        if (big_endian_) swap_bytes({out, run}, size_of(layout_.type));
      }
    }
  });
}

}  // namespace voxloupe::io
