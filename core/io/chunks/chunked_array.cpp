#include "core/io/chunks/chunked_array.hpp"

#include "core/io/chunks/chunked_source.hpp"
#include "core/io/placement.hpp"

namespace voxloupe::io {
namespace {

/// Nothing where the level is no coarser copy of `opened` with the same directions.
std::optional<StoredLevel> as_level_of(const PyramidLevel& opened, const PyramidLevel& level, const Path& name) {
  const StoredArray& fine = opened.array.array;
  const StoredArray& coarse = level.array.array;
  if (coarse.type != fine.type || coarse.extent('c') != fine.extent('c') || coarse.extent('t') != fine.extent('t') ||
      !is_usable(opened.world_from_voxel) || !is_usable(level.world_from_voxel)) {
    return std::nullopt;
  }
  const glm::dmat4 fine_from_coarse = glm::inverse(Geometry{opened.world_from_voxel}.world_from_texel()) *
                                      Geometry{level.world_from_voxel}.world_from_texel();
  StoredLevel stored{.dims = coarse.dims(), .offset = fine_from_coarse[3]};
  for (int axis = 0; axis < 3; ++axis) {
    stored.scale[axis] = fine_from_coarse[axis][axis];
    if (stored.scale[axis] < 0.999999 * glm::length(fine_from_coarse[axis])) return std::nullopt;
  }
  if (voxel_count(stored.dims) > voxel_count(fine.dims())) return std::nullopt;
  stored.source = chunked_source(level.array, name);
  return stored;
}

}  // namespace

void fill_with(std::span<std::byte> out, std::span<const std::byte> value) {
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = value.empty() ? std::byte{} : value[i % value.size()];
}

void take_pyramid(Reading& reading, std::vector<PyramidLevel> levels) {
  const int count = int(levels.size());
  const int chosen = reading.options.resolution;
  if (chosen < 0 || chosen >= count) {
    fail("there is no resolution {}; {}", chosen,
         count == 1 ? "it holds only resolution 0" : fmt::format("they run from 0 to {}", count - 1));
  }
  for (const PyramidLevel& level : levels) {
    level.array.array.check_size();
    reading.loaded.resolutions.push_back({level.array.array.dims(), Geometry{level.world_from_voxel}.spacing()});
  }
  reading.loaded.resolution_index = chosen;

  PyramidLevel& opened = levels[chosen];
  take_shape(reading, opened.array.array);
  reading.geometry().world_from_voxel = opened.world_from_voxel;
  std::vector<StoredLevel> coarser;
  for (int i = chosen + 1; i < count; ++i) {
    if (std::optional<StoredLevel> level = as_level_of(opened, levels[i], reading.path)) {
      coarser.push_back(std::move(*level));
    } else {
      reading.note("Resolution {} is not a coarser copy of the same values, and is not used for drawing.", i);
    }
  }
  reading.volume().source = chunked_source(std::move(opened.array), reading.path, std::move(coarser));
}

}  // namespace voxloupe::io
