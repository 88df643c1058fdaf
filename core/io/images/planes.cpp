#include "core/io/images/planes.hpp"

#include "core/io/scratch_array.hpp"
#include "core/io/strided_copy.hpp"
#include "core/support/parallel.hpp"
#include "core/volume/memory_source.hpp"

namespace voxloupe::io {

StoredArray PlaneShape::stacked(const std::vector<Axis>& outer) const {
  StoredArray array{.type = type, .axes = {{roles[0], channels}, {roles[1], width}, {roles[2], height}}};
  if (depth > 1) array.axes.push_back({roles[3], depth});
  array.axes.insert(array.axes.end(), outer.begin(), outer.end());
  return array;
}

std::string PlaneShape::describe() const {
  return fmt::format("{} x {}{} {}{}", width, height, depth > 1 ? fmt::format(" x {}", depth) : "", name_of(type),
                     channels > 1 ? fmt::format(" x {}", channels) : "");
}

bool PlaneShape::is_as_large_as(const PlaneShape& other) const {
  return width == other.width && height == other.height && depth == other.depth && channels == other.channels &&
         type == other.type;
}

StoredArray take_planes_shape(Reading& reading, const PlaneShape& shape, const std::vector<Axis>& outer) {
  StoredArray array = shape.stacked(outer);
  take_shape(reading, array);
  Volume& volume = reading.volume();
  if (shape.roles[0] == 'c' && volume.layout.channels == shape.channels) {
    volume.channel_kind = shape.kind;
  } else if (volume.layout.channels > 1) {
    volume.channel_kind = ChannelKind::Fluorescence;
  }
  return array;
}

void read_planes(Reading& reading, const PlaneShape& shape, const std::vector<Axis>& outer,
                 const std::function<void(std::size_t, std::byte*)>& decode) {
  const StoredArray array = take_planes_shape(reading, shape, outer);
  const std::size_t plane_bytes = shape.bytes();
  if (const auto scratch = ScratchArray::take_if_wanted(reading, array)) {
    return in_parallel(array.bytes() / plane_bytes, reading.progress, [&](std::size_t plane) {
      std::vector<std::byte> pixels(plane_bytes);
      decode(plane, pixels.data());
      scratch->write(plane * plane_bytes, pixels);
    });
  }
  Volume& volume = reading.volume();
  const auto memory = std::make_shared<MemorySource>(volume.layout, volume.frames);
  const std::vector<std::size_t> strides = array.volume_strides();
  const std::size_t scalar = size_of(shape.type);
  const std::size_t inner = array.axes.size() - outer.size();
  std::vector<Loop> loops;
  for (std::size_t i = 0, stride = scalar; i < inner; stride *= array.axes[i++].size) {
    loops.push_back({std::size_t(array.axes[i].size), stride, strides[i] * scalar});
  }
  loops = arranged(loops);
  const bool in_order = std::ranges::all_of(loops, [](Loop loop) { return loop.from_stride == loop.to_stride; });

  in_parallel(array.bytes() / plane_bytes, reading.progress, [&](std::size_t plane) {
    std::byte* out = memory->data();
    for (std::size_t i = 0, rest = plane; i < outer.size(); rest /= outer[i++].size) {
      out += rest % outer[i].size * strides[inner + i] * scalar;
    }
    if (in_order) return decode(plane, out);
    const auto pixels = std::make_unique_for_overwrite<std::byte[]>(plane_bytes);
    decode(plane, pixels.get());
    copy_strided(loops, scalar, pixels.get(), out);
  });
  volume.source = memory;
}

}  // namespace voxloupe::io
