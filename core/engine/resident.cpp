#include "core/engine/resident.hpp"

#include <vector>

#include "core/engine/texels.hpp"

namespace voxloupe {
namespace {

template <class Byte>
std::shared_ptr<Texture> checked_texture(Engine& engine, const Volume& volume, const Box& box, std::size_t voxel_bytes,
                                         Pitched<Byte> memory) {
  const auto* source = dynamic_cast<const TextureSource*>(volume.source.get());
  std::shared_ptr<Texture> texture = source != nullptr ? source->texture_on(engine.backend()) : nullptr;
  if (!texture) fail("{} does not live on this back end", volume.name);
  const glm::ivec3 dims = volume.layout.dims;
  if (!volume.layout.holds(box)) {
    fail("the box is empty, or not inside the {} x {} x {} voxels", dims.x, dims.y, dims.z);
  }
  if (memory.data == nullptr) fail("the pointer to the voxels is null");
  if (memory.row_pitch < box.size().x * voxel_bytes || memory.slice_pitch < box.size().y * memory.row_pitch) {
    fail("a pitch is smaller than what it spans; pitches are in bytes");
  }
  return texture;
}

Box slice_of(const Box& box, int z) {
  return {{box.begin.x, box.begin.y, box.begin.z + z}, {box.end.x, box.end.y, box.begin.z + z + 1}};
}

}  // namespace

Volume create_resident(Engine& engine, const VoxelLayout& layout) {
  if (layout.channels < 1 || layout.channels > 4) fail("a texture has one to four channels, not {}", layout.channels);
  if (glm::any(glm::lessThan(layout.dims, glm::ivec3(1)))) fail("each size must be at least 1");
  auto texture = engine.backend().create_texture(texture_layout(layout));
  return resident_volume(engine.backend(), std::move(texture), layout.channels);
}

// Voxels that a texture cannot take as they are pass through the host, a slice at a time.
void write_box(Engine& engine, Volume& volume, const Box& box, ScalarType type, Pitched<const std::byte> from) {
  const VoxelLayout given{volume.layout.dims, type, volume.layout.channels};
  const auto texture = checked_texture(engine, volume, box, given.voxel_bytes(), from);
  if (texture_layout(given) != texture->layout())
    fail("{} cannot go into a texture of {}", name_of(type), name_of(volume.layout.type));
  ++volume.revision;
  if (given == texture->layout()) return texture->write(box, from);
  const glm::ivec3 size = box.size();
  const std::size_t texel_bytes = texture->layout().voxel_bytes();
  std::vector<std::byte> voxels((size.y - 1) * from.row_pitch + size.x * given.voxel_bytes());
  std::vector<std::byte> texels(texel_bytes * size.x * size.y);
  for (int z = 0; z < size.z; ++z) {
    engine.backend().copy(voxels.data(), from.data + z * from.slice_pitch, voxels.size());
    for (int y = 0; y < size.y; ++y) {
      convert_voxels(given, {}, &voxels[y * from.row_pitch], size.x, &texels[texel_bytes * size.x * y]);
    }
    texture->write(slice_of(box, z), packed<const std::byte>(texels.data(), size, texel_bytes));
  }
}

void read_box(Engine& engine, const Volume& volume, const Box& box, Pitched<std::byte> to) {
  const auto texture = checked_texture(engine, volume, box, volume.layout.voxel_bytes(), to);
  if (volume.layout == texture->layout()) return texture->read(box, to);
  const glm::ivec3 size = box.size();
  const std::size_t row_bytes = size.x * volume.layout.voxel_bytes();
  std::vector<std::byte> voxels(row_bytes * size.y);
  for (int z = 0; z < size.z; ++z) {
    volume.source->read(slice_of(box, z), 0, voxels.data());
    for (int y = 0; y < size.y; ++y) {
      engine.backend().copy(to.data + z * to.slice_pitch + y * to.row_pitch, &voxels[y * row_bytes], row_bytes);
    }
  }
}

}  // namespace voxloupe
