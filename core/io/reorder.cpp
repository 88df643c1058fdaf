#include "core/io/reorder.hpp"

#include <algorithm>

#include "core/io/bytes/byte_order.hpp"
#include "core/io/strided_copy.hpp"
#include "core/support/host_memory.hpp"
#include "core/support/parallel.hpp"
#include "core/volume/sample.hpp"

namespace voxloupe::io {
namespace {

void copy_reordered(const std::vector<Loop>& loops, ScalarType type, const std::byte* from, std::byte* to) {
  in_parallel(loops[0].count, {}, [&](std::size_t i) {
    copy_strided(std::span(loops).subspan(1), size_of(type), from + i * loops[0].from_stride,
                 to + i * loops[0].to_stride);
  });
}

std::vector<Loop> loops_of(const StoredArray& array) {
  const std::vector<std::size_t> strides = array.volume_strides();
  const std::size_t width = size_of(array.type);
  std::vector<Loop> loops;
  std::size_t stored_stride = width;
  for (std::size_t i = 0; i < strides.size(); ++i) {
    if (array.axes[i].size > 1) loops.push_back({std::size_t(array.axes[i].size), stored_stride, strides[i] * width});
    stored_stride *= array.axes[i].size;
  }
  return loops;
}

StoredArray without_flat_axes(StoredArray array) {
  std::erase_if(array.axes, [](const Axis& axis) { return axis.size == 1; });
  return array;
}

/// Reads the part of the array that a box takes as it is stored, and then puts it in order.
class ReorderingSource final : public VoxelSource {
 public:
  ReorderingSource(StoredArray array, ReadAt read_at) : array_(std::move(array)), read_at_(std::move(read_at)) {}

  void read(const Box& box, int frame, std::byte* out) const override {
    StoredArray part = array_;
    std::uint64_t first = 0;
    std::vector<std::uint64_t> strides{size_of(array_.type)};
    for (Axis& axis : part.axes) {
      const std::uint64_t stride = strides.back();
      strides.push_back(stride * axis.size);
      if (axis.role == 't') {
        first += frame % axis.size * stride;
        frame = int(frame / std::exchange(axis.size, 1));
      } else if (axis.role != 'c') {
        first += box.begin[axis.role - 'x'] * stride;
        axis.size = box.size()[axis.role - 'x'];
      }
    }
    // One read takes the fastest axis, and the next as long as those before are whole.
    std::size_t joined = 1;
    while (joined < part.axes.size() && part.axes[joined - 1].size == array_.axes[joined - 1].size) ++joined;
    const std::size_t run = strides[joined - 1] * part.axes[joined - 1].size;
    std::vector<std::byte> stored(part.bytes());
    for (std::size_t i = 0; i < stored.size() / run; ++i) {
      std::uint64_t offset = first;
      for (std::size_t a = joined, rest = i; a < part.axes.size(); rest /= part.axes[a++].size) {
        offset += rest % part.axes[a].size * strides[a];
      }
      read_at_(offset, {&stored[i * run], run});
    }
    if (array_.big_endian) swap_bytes(stored, size_of(array_.type));
    copy_strided(arranged(loops_of(part)), size_of(array_.type), stored.data(), out);
  }

  glm::ivec3 axis_order() const override {
    std::string roles;
    for (const Axis& axis : array_.axes) roles += axis.role;
    glm::ivec3 order(0, 1, 2);
    std::sort(&order.x, &order.x + 3,
              [&](int a, int b) { return roles.find(char('x' + a)) < roles.find(char('x' + b)); });
    return order;
  }

 private:
  StoredArray array_;  // with at most one axis for each of x, y and z
  ReadAt read_at_;
};

}  // namespace

bool is_in_order(const StoredArray& array) {
  return std::ranges::all_of(loops_of(array), [](Loop loop) { return loop.from_stride == loop.to_stride; });
}

// Takes a few steps of the slowest axis at a time, so that the array is never held twice.
void read_reordered(Reading& reading, Stream& stream, const StoredArray& array, std::byte* voxels) {
  constexpr std::size_t kSlabBytes = 32 << 20;
  std::vector<Loop> loops = loops_of(array);
  const Loop slowest = loops.back();
  const std::size_t steps = std::clamp<std::size_t>(kSlabBytes / slowest.from_stride, 1, slowest.count);
  // Steps that lie a large power of two apart would evict one another from the cache.
  const std::size_t pitch = slowest.from_stride + (slowest.from_stride % 1024 == 0 ? 64 : 0);
  loops.back().from_stride = pitch;
  const auto buffer = std::make_unique_for_overwrite<std::byte[]>(steps * pitch);
  for (std::size_t first = 0; first < slowest.count; first += steps) {
    loops.back().count = std::min(steps, slowest.count - first);
    for (std::size_t step = 0; step < loops.back().count; ++step) {
      const std::span<std::byte> bytes(&buffer[step * pitch], slowest.from_stride);
      stream.read(bytes, kVoxelData);
      if (array.big_endian) swap_bytes(bytes, size_of(array.type));
    }
    copy_reordered(arranged(loops), array.type, buffer.get(), voxels + first * slowest.to_stride);
    reading.progress.report(double(first + loops.back().count) / double(slowest.count));
  }
}

bool can_read_on_demand(const StoredArray& array) {
  const std::vector<Axis> axes = without_flat_axes(array).axes;
  const auto is_split = [&](char role) { return std::ranges::count(axes, role, &Axis::role) > 1; };
  return array.bytes() > kLargeBytes / 16 && std::ranges::none_of("xyz", is_split);
}

std::shared_ptr<const VoxelSource> on_demand_source(const StoredArray& array, ReadAt read_at) {
  return std::make_shared<ReorderingSource>(without_flat_axes(array), std::move(read_at));
}

bool read_on_demand(Reading& reading, const StoredArray& array, ReadAt read_at) {
  if (!can_read_on_demand(array)) return false;
  std::string roles;
  for (const Axis& axis : without_flat_axes(array).axes) roles += axis.role;
  // Slices and levels ask for stretches along x. Where the file runs along another axis, each voxel is a read.
  const bool along_x = roles.find_first_not_of('c') == roles.find('x');
  const bool spares_memory = !reading.options.scratch_folder.empty() || (along_x && array.bytes() > kLargeBytes);
  const bool fits = array.bytes() < available_memory() / 2;
  if (fits && !spares_memory) return false;
  if (!fits && !along_x) {
    reading.warn("It does not fit in memory, and x is not its fastest axis, so reading it is slow.");
  }
  reading.volume().source = on_demand_source(array, std::move(read_at));
  return true;
}

}  // namespace voxloupe::io
