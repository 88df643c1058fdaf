#include "core/io/stored_array.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <future>

#include "core/io/bytes/byte_order.hpp"
#include "core/io/file_source.hpp"
#include "core/io/parallel.hpp"
#include "core/volume/memory_source.hpp"
#include "core/volume/tally.hpp"

namespace voxloupe::io {
namespace {

constexpr std::string_view kVolumeOrder = "cxyzt";
constexpr std::string_view kVoxels = "the voxel data";
constexpr double kLongestAxis = 1 << 30;
constexpr double kMostChannels = 1 << 16;

/// One loop of a copy between two orders; strides are in bytes.
struct Loop {
  std::size_t count;
  std::size_t from_stride;
  std::size_t to_stride;
};

template <std::size_t Width>
void copy_loops(std::span<const Loop> loops, const std::byte* from, std::byte* to) {
  const Loop loop = loops.front();
  for (std::size_t i = 0; i < loop.count; ++i, from += loop.from_stride, to += loop.to_stride) {
    if (loops.size() == 1) {
      std::memcpy(to, from, Width);
    } else {
      copy_loops<Width>(loops.subspan(1), from, to);
    }
  }
}

// The two inner loops run along the source and the destination, so that both use whole cache lines.
void copy_reordered(std::vector<Loop> loops, ScalarType type, const std::byte* from, std::byte* to) {
  std::erase_if(loops, [](const Loop& loop) { return loop.count == 1; });
  std::ranges::sort(loops, std::greater(), &Loop::to_stride);
  const auto along_source = std::ranges::min_element(loops, {}, &Loop::from_stride);
  if (loops.end() - along_source > 2) std::rotate(along_source, along_source + 1, loops.end() - 1);
  while (loops.size() < 2) loops.insert(loops.begin(), {1, 0, 0});
  in_parallel(loops[0].count, {}, [&](std::size_t i) {
    with_type(type, [&](auto zero) {
      copy_loops<sizeof zero>(std::span(loops).subspan(1), from + i * loops[0].from_stride,
                              to + i * loops[0].to_stride);
    });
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
      stream.read(bytes, kVoxels);
      if (array.big_endian) swap_bytes(bytes, size_of(array.type));
    }
    copy_reordered(loops, array.type, buffer.get(), voxels + first * slowest.to_stride);
    reading.progress.report(double(first + loops.back().count) / double(slowest.count));
  }
}

// Decoding takes one core. Meanwhile others have the next piece's pages cleared, and swap and count the last piece.
Tally read_in_order(Reading& reading, Stream& stream, const StoredArray& array, std::byte* voxels) {
  constexpr std::size_t kPieceBytes = 4 << 20;
  const std::size_t total = array.bytes();
  const std::size_t frame_bytes = reading.volume().layout.frame_bytes();
  Tally tally(array.type);
  std::future<void> counting;
  std::future<int> clearing;
  for (std::size_t at = 0; at < total; at += kPieceBytes) {
    const std::span<std::byte> piece(voxels + at, std::min(kPieceBytes, total - at));
    const std::size_t end = at + piece.size();
    const bool last = end == total;
    if (!last) {
      clearing = std::async(std::launch::async, madvise, voxels + end, std::min(kPieceBytes, total - end),
                            MADV_POPULATE_WRITE);
    }
    stream.read(piece, kVoxels);
    if (counting.valid()) counting.get();
    counting = std::async(last ? std::launch::deferred : std::launch::async, [&, at, piece] {
      if (array.big_endian) swap_bytes(piece, size_of(array.type));
      if (at < frame_bytes) tally.add(piece.first(std::min(piece.size(), frame_bytes - at)));
    });
    reading.progress.report(double(end) / double(total));
  }
  counting.get();
  return tally;
}

std::string describe(const StoredArray& array) {
  std::string text;
  for (const Axis& axis : array.axes) {
    if (axis.size != 1) text += fmt::format("{}{}", text.empty() ? "" : " x ", axis.size);
  }
  return fmt::format("{} values of {}", text.empty() ? "1" : text, name_of(array.type));
}

}  // namespace

double StoredArray::extent(char role) const {
  double product = 1;
  for (const Axis& axis : axes) product *= axis.role == role ? double(axis.size) : 1;
  return product;
}

std::uint64_t StoredArray::bytes() const {
  std::uint64_t total = size_of(type);
  bool absurd = extent('c') > kMostChannels;
  for (const Axis& axis : axes) {
    if (axis.size < 1) fail("an axis has size {}, so there are no voxels", axis.size);
    absurd |= __builtin_mul_overflow(total, axis.size, &total) || total >> 60 != 0 || extent(axis.role) > kLongestAxis;
  }
  if (absurd) fail("{} are more than a volume can hold", describe(*this));
  return total;
}

std::vector<std::size_t> StoredArray::volume_strides() const {
  std::vector<std::size_t> strides(axes.size());
  std::size_t stride = 1;
  for (const char role : kVolumeOrder) {
    for (std::size_t i = 0; i < axes.size(); ++i) {
      if (axes[i].role == role) strides[i] = std::exchange(stride, stride * axes[i].size);
    }
  }
  return strides;
}

void take_shape(Reading& reading, const StoredArray& array) {
  array.bytes();
  reading.volume().layout = {
      {array.extent('x'), array.extent('y'), array.extent('z')}, array.type, int(array.extent('c'))};
  reading.volume().frames = int(array.extent('t'));
  if (reading.loaded.file_type.empty()) reading.loaded.file_type = name_of(array.type);
}

void read_array(Reading& reading, Stream& stream, const StoredArray& array) {
  take_shape(reading, array);
  Volume& volume = reading.volume();
  const std::optional<FilePlace> place = stream.place();
  if (double(array.bytes()) > stream.most()) {
    fail("the file is cut short: {} take {} bytes, and it holds {}{:.0f}", describe(array), array.bytes(),
         place ? "" : "at most ", stream.most());
  }

  const bool in_order =
      std::ranges::all_of(loops_of(array), [](Loop loop) { return loop.from_stride == loop.to_stride; });
  if (in_order && place) {
    const std::uint64_t slice_bytes = volume.layout.frame_bytes() / volume.layout.dims.z;
    volume.source = std::make_shared<FileSource>(*place, volume.layout, slice_bytes, array.big_endian);
    return;
  }
  const auto memory = std::make_shared<MemorySource>(volume.layout, volume.frames);
  volume.source = memory;
  if (in_order) {
    const Tally tally = read_in_order(reading, stream, array, memory->data());
    reading.loaded.statistics = tally.finish(volume, 0, reading.progress);
  } else {
    read_reordered(reading, stream, array, memory->data());
  }
  stream.finish();
}

void guess_color(Reading& reading) {
  const VoxelLayout& layout = reading.volume().layout;
  if (layout.type != ScalarType::U8 || (layout.channels != 3 && layout.channels != 4)) return;
  reading.volume().channel_kind = ChannelKind::Color;
  reading.note("The {} channels of bytes are taken to be {}.", layout.channels, layout.channels == 3 ? "RGB" : "RGBA");
}

}  // namespace voxloupe::io
