#include "core/io/points.hpp"

#include "core/io/formats/formats.hpp"

namespace voxloupe {

std::vector<glm::dvec3> load_points(const std::filesystem::path& path) {
  const LoadOptions options{.axes = "yx"};
  const Progress progress;
  io::Reading reading{path, options, progress};
  const VoxelLayout& layout = reading.volume().layout;
  io::naming(path, [&] {
    io::read_npy(reading);
    if (layout.dims.x != 3 || layout.channels != 1) fail("points should be an (N, 3) array of real numbers");
  });

  std::vector<glm::dvec3> points(layout.dims.y);
  with_type(layout.type, [&](auto zero) {
    std::vector<decltype(zero)> values(voxel_count(layout.dims));
    reading.volume().source->read(layout.box(), 0, reinterpret_cast<std::byte*>(values.data()));
    for (std::size_t i = 0; i < values.size(); ++i) points[i / 3][int(i % 3)] = double(values[i]);
  });
  return points;
}

}  // namespace voxloupe
