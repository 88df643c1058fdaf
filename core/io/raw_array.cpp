#include "core/io/raw_array.hpp"

#include <algorithm>

#include "core/io/axes.hpp"
#include "core/io/bytes/compression.hpp"
#include "core/io/bytes/text.hpp"
#include "core/io/paths.hpp"

namespace voxloupe::io {
namespace {

/// Letters for all of x, y, z and c, the fastest first.
std::string raw_roles(const RawLayout& layout, std::string axes) {
  if (axes.empty()) axes = "zyx";
  axes = given_roles(axes, axes.size());
  for (const char role : {'z', 'y', 'x'}) {
    if (axes.find(role) != std::string::npos) continue;
    if (layout.dims[role - 'x'] > 1)
      fail("the axes {} leave out {}, which is {} long", quote(axes), role, layout.dims[role - 'x']);
    axes.insert(axes.starts_with('t') ? 1 : 0, 1, role);
  }
  if (axes.find('c') == std::string::npos) axes += 'c';
  if (axes.find('t', 1) != std::string::npos) fail("the frames of a raw file must be its slowest axis, as in tzyx");
  return {axes.rbegin(), axes.rend()};
}

}  // namespace

RawArray::RawArray(const RawLayout& layout, std::string axes, std::uint64_t file_bytes)
    : array{layout.type, layout.big_endian} {
  span = padded = run = size_of(layout.type);
  int spatial = 0;
  bool has_gap = false;
  for (const char role : raw_roles(layout, std::move(axes))) {
    std::int64_t size = layout.components;
    if (role == 't') {
      size = file_bytes < layout.offset + span ? 1 : std::int64_t((file_bytes - layout.offset - span) / padded + 1);
    } else if (role != 'c') {
      size = layout.dims[role - 'x'];
      const std::uint64_t pitch = std::array<std::uint64_t, 3>{0, layout.row_pitch, layout.slice_pitch}[spatial++];
      const char* part = spatial == 2 ? "row" : "slice";
      if (pitch != 0 && pitch < padded) {
        fail("the {0} pitch is {1}, and a {0} takes {2} bytes; pitches are in bytes", part, pitch, padded);
      }
      padded = std::max(padded, pitch);
    }
    array.axes.push_back({role, size});
    array.check_size();
    if (double(padded) * double(size) > 0x1p60) fail("the pitches are more than a file can hold");
    strides.push_back(padded);
    has_gap |= padded != run;
    if (!has_gap) run *= size;
    span += padded * (size - 1);
    padded *= size;
  }
}

std::uint64_t RawArray::place_of(std::uint64_t byte) const {
  std::uint64_t index = byte / size_of(array.type);
  std::uint64_t place = byte % size_of(array.type);
  for (std::size_t i = 0; i < strides.size(); index /= array.axes[i++].size)
    place += index % array.axes[i].size * strides[i];
  return place;
}

std::uint64_t RawArray::stride(char role) const {
  const auto axis = std::ranges::find(array.axes, role, &Axis::role);
  return axis == array.axes.end() ? 0 : strides[axis - array.axes.begin()];
}

StreamPtr open_raw(const Path& path, std::uint64_t offset) {
  StreamPtr stream = has_ending(path, ".gz") ? open_maybe_gzipped(path) : std::make_shared<FileStream>(path);
  stream->skip(offset, "the bytes that the offset skips");
  return stream;
}

}  // namespace voxloupe::io
