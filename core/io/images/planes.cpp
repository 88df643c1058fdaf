#include "core/io/images/planes.hpp"

#include <cstring>

#include "core/io/parallel.hpp"
#include "core/io/scratch_array.hpp"
#include "core/volume/memory_source.hpp"

namespace voxloupe::io {

StoredArray PlaneShape::stacked(const std::vector<Axis>& outer) const {
  StoredArray array{.type = type, .axes = {{'c', channels}, {'x', width}, {'y', height}}};
  array.axes.insert(array.axes.end(), outer.begin(), outer.end());
  return array;
}

std::string PlaneShape::describe() const {
  return fmt::format("{} x {} {}{}", width, height, name_of(type), channels > 1 ? fmt::format(" x {}", channels) : "");
}

StoredArray take_planes_shape(Reading& reading, const PlaneShape& shape, const std::vector<Axis>& outer) {
  StoredArray array = shape.stacked(outer);
  take_shape(reading, array);
  Volume& volume = reading.volume();
  volume.channel_kind = volume.layout.channels == shape.channels ? shape.kind : ChannelKind::Fluorescence;
  return array;
}

void read_planes(Reading& reading, const PlaneShape& shape, const std::vector<Axis>& outer,
                 const std::function<void(std::size_t, std::byte*)>& decode) {
  const StoredArray array = take_planes_shape(reading, shape, outer);
  const std::size_t plane_bytes = shape.stacked({}).bytes();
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
  const std::size_t pixel_bytes = shape.channels * size_of(shape.type);
  const std::size_t voxel_bytes = volume.layout.voxel_bytes();

  in_parallel(array.bytes() / plane_bytes, reading.progress, [&](std::size_t plane) {
    std::byte* out = memory->data();
    for (std::size_t i = 0, rest = plane; i < outer.size(); rest /= outer[i++].size) {
      out += rest % outer[i].size * strides[3 + i] * size_of(shape.type);
    }
    if (pixel_bytes == voxel_bytes) return decode(plane, out);
    const auto pixels = std::make_unique_for_overwrite<std::byte[]>(plane_bytes);
    decode(plane, pixels.get());
    for (std::size_t at = 0; at < plane_bytes; at += pixel_bytes, out += voxel_bytes) {
      std::memcpy(out, &pixels[at], pixel_bytes);
    }
  });
  volume.source = memory;
}

}  // namespace voxloupe::io
