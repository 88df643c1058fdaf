#include "core/io/stored_array.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <future>

#include "core/io/bytes/byte_order.hpp"
#include "core/io/file_source.hpp"
#include "core/io/reorder.hpp"
#include "core/io/scratch_array.hpp"
#include "core/volume/memory_source.hpp"
#include "core/volume/tally.hpp"

namespace voxloupe::io {
namespace {

constexpr std::string_view kVolumeOrder = "cxyzt";
constexpr double kLongestAxis = 1 << 30;
constexpr double kMostChannels = 1 << 16;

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
    stream.read(piece, kVoxelData);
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

void unpack(Reading& reading, Stream& stream, const StoredArray& array, const ScratchArray& scratch) {
  const std::uint64_t total = array.bytes();
  std::vector<std::byte> piece(4 << 20);
  for (std::uint64_t at = 0; at < total; at += piece.size()) {
    piece.resize(std::min<std::uint64_t>(piece.size(), total - at));
    stream.read(piece, kVoxelData);
    scratch.write(at, piece);
    reading.progress.report(double(at + piece.size()) / double(total));
  }
  stream.finish();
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
  array.check_size();
  reading.volume().layout = {array.dims(), array.type, int(array.extent('c'))};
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

  const bool in_order = is_in_order(array);
  if (in_order && place) {
    const std::uint64_t slice_bytes = volume.layout.frame_bytes() / volume.layout.dims.z;
    volume.source = std::make_shared<FileSource>(*place, volume.layout, slice_bytes, array.big_endian);
    return;
  }
  if (place) {
    const auto read_at = [start = *place](std::uint64_t offset, std::span<std::byte> bytes) {
      naming(start.file->path(), [&] { start.file->read(start.offset + offset, bytes); });
    };
    if (read_on_demand(reading, array, read_at)) return;
  }
  if (const auto scratch = ScratchArray::take_if_wanted(reading, array))
    return unpack(reading, stream, array, *scratch);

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

void mark_as_complex(Reading& reading) {
  reading.note("The complex values are read as two channels, real and imaginary.");
  if (reading.volume().layout.channels == 2) reading.volume().channel_kind = ChannelKind::Complex;
}

void guess_color(Reading& reading) {
  const VoxelLayout& layout = reading.volume().layout;
  if (layout.type != ScalarType::U8 || (layout.channels != 3 && layout.channels != 4)) return;
  reading.volume().channel_kind = ChannelKind::Color;
  reading.note("The {} channels of bytes are taken to be {}.", layout.channels, layout.channels == 3 ? "RGB" : "RGBA");
}

}  // namespace voxloupe::io
