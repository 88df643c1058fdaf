#include "core/io/raw_preview.hpp"

#include <algorithm>
#include <cstring>

#include "core/io/bytes/byte_order.hpp"
#include "core/io/placement.hpp"
#include "core/io/raw_array.hpp"
#include "core/volume/memory_source.hpp"

namespace voxloupe {
namespace {

constexpr int kPreviewSide = 192;
constexpr std::uint64_t kPreviewWindow = 1 << 12;  // bytes that are read at once
constexpr std::uint64_t kLongestSkip = 16 << 20;   // between chances to cancel, since skipping may inflate

/// A value's place in the file, and in a preview.
struct WantedValue {
  std::uint64_t place;
  float* value;
};

/// Reads the file once, from start to end.
void read_wanted(io::Stream& stream, const io::RawArray& raw, std::vector<WantedValue> wanted,
                 const Progress& progress) {
  std::ranges::sort(wanted, {}, &WantedValue::place);
  const std::size_t width = size_of(raw.array.type);
  std::vector<std::byte> window;
  std::uint64_t passed = 0;
  for (auto first = wanted.begin(); first != wanted.end();) {
    const auto end =
        std::ranges::upper_bound(first, wanted.end(), first->place + kPreviewWindow, {}, &WantedValue::place);
    const std::uint64_t start = first->place;
    while (passed < start) {
      progress.report(double(passed) / double(wanted.back().place));
      const std::uint64_t count = std::min(start - passed, kLongestSkip);
      stream.skip(count, io::kVoxelData);
      passed += count;
    }
    window.resize(std::prev(end)->place + width - start);
    stream.read(window, io::kVoxelData);
    passed += window.size();
    for (; first != end; ++first) {
      *first->value = with_type(raw.array.type, [&](auto value) {
        std::memcpy(static_cast<void*>(&value), &window[first->place - start], sizeof value);
        if (raw.array.big_endian) io::swap_bytes(std::as_writable_bytes(std::span(&value, 1)), sizeof value);
        return float(value);
      });
    }
  }
}

}  // namespace

std::array<Volume, 2> preview_raw(const std::filesystem::path& path, const RawLayout& layout, const std::string& axes,
                                  const Progress& progress) {
  const io::RawArray raw(layout, axes, 0);
  const glm::u64vec3 strides(raw.stride('x'), raw.stride('y'), raw.stride('z'));
  std::array<Volume, 2> slices;
  std::vector<WantedValue> wanted;
  for (const int down : {1, 2}) {
    const glm::ivec2 whole(layout.dims.x, layout.dims[down]);
    const glm::ivec2 step = (whole - 1) / kPreviewSide + 1;
    const glm::ivec2 size = (whole - 1) / step + 1;
    Volume& slice = slices[down - 1];
    slice.layout = {{size, 1}, ScalarType::F32};
    slice.geometry.world_from_voxel = io::scaling({step, 1});
    const auto memory = std::make_shared<MemorySource>(slice.layout);
    slice.source = memory;
    auto* value = reinterpret_cast<float*>(memory->data());
    const std::uint64_t middle = layout.dims[3 - down] / 2 * strides[3 - down];
    for (int y = 0; y < whole.y; y += step.y) {
      for (int x = 0; x < whole.x; x += step.x) wanted.push_back({middle + y * strides[down] + x * strides.x, value++});
    }
  }
  read_wanted(*io::open_raw(path, layout.offset), raw, std::move(wanted), progress);
  return slices;
}

}  // namespace voxloupe
