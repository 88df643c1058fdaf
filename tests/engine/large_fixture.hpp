#pragma once

// Volumes that a back end cannot hold. Tight limits stand in for size, so that the whole volume gives the right answer.

#include <atomic>

#include "core/support/failure.hpp"
#include "core/volume/memory_source.hpp"
#include "core/volume/reduced.hpp"
#include "tests/engine/fixture.hpp"

namespace voxloupe {

/// Stands for a file: its voxels can only be read, and it counts them.
class FileSource final : public VoxelSource {
 public:
  explicit FileSource(std::shared_ptr<const VoxelSource> source) : source_(std::move(source)) {}

  void read(const Box& box, int frame, std::byte* out) const override {
    if (glm::all(glm::lessThan(glm::max(box.begin, damaged.begin), glm::min(box.end, damaged.end))))
      fail("chunk 7 is damaged");
    source_->read(box, frame, out);
    voxels += voxel_count(box.size());
  }
  glm::ivec3 chunk_size() const override { return chunk; }
  std::vector<StoredLevel> levels() const override { return stored; }

  glm::ivec3 chunk{0};
  std::vector<StoredLevel> stored;
  Box damaged{};
  mutable std::atomic<std::size_t> voxels = 0;

 private:
  std::shared_ptr<const VoxelSource> source_;
};

inline Volume as_file(Volume volume) {
  volume.source = std::make_shared<FileSource>(volume.source);
  return volume;
}

inline FileSource& file_of(const Volume& volume) {
  return const_cast<FileSource&>(dynamic_cast<const FileSource&>(*volume.source));
}

inline std::size_t voxels_read(const Volume& volume) { return file_of(volume).voxels; }

/// In chunks, and with a stored level of means for each factor.
inline Volume as_pyramid(const Volume& volume, const std::vector<glm::ivec3>& factors) {
  Volume pyramid = as_file(volume);
  file_of(pyramid).chunk = glm::ivec3(32);
  for (const glm::ivec3 factor : factors) {
    const Volume level = as_file(in_memory(reduced(volume, {volume.layout.box(), factor})));
    file_of(level).chunk = glm::ivec3(32);
    file_of(pyramid).stored.push_back({level.layout.dims, factor, {}, level.source});
  }
  return pyramid;
}

/// Bytes that follow from their place and frame, at any size.
class PatternSource final : public VoxelSource {
 public:
  static int value(glm::ivec3 at, int frame) { return (at.x * 3 + at.y * 5 + at.z * 7 + frame * 11) % 251; }
  void read(const Box& box, int frame, std::byte* out) const override {
    for (int z = box.begin.z; z < box.end.z; ++z) {
      for (int y = box.begin.y; y < box.end.y; ++y) {
        for (int x = box.begin.x; x < box.end.x; ++x) *out++ = std::byte(value({x, y, z}, frame));
      }
    }
  }
};

inline Volume pattern(glm::ivec3 dims, int frames = 1) {
  return as_file({.layout = {dims, ScalarType::U8}, .frames = frames, .source = std::make_shared<PatternSource>()});
}

class Large : public Backends {
 protected:
  /// Starts afresh; 0 is no limit.
  void limit_memory(std::size_t bytes) {
    engine = std::make_unique<Engine>(choose_backend({GetParam(), bytes, bytes}).backend);
  }
};

}  // namespace voxloupe
