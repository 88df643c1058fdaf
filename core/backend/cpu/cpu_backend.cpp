#include "core/backend/cpu/cpu_backend.hpp"

#include <tbb/info.h>

#include <cstdlib>
#include <cstring>

#include "core/backend/cpu/run_job.hpp"
#include "core/kernel/texture_view.hpp"
#include "core/volume/memory_source.hpp"

namespace voxloupe {
namespace {

void copy_rows(glm::ivec3 size, std::size_t voxel_bytes, Pitched<const std::byte> from, Pitched<std::byte> to) {
  for (int z = 0; z < size.z; ++z) {
    for (int y = 0; y < size.y; ++y) {
      std::memcpy(to.data + z * to.slice_pitch + y * to.row_pitch,
                  from.data + z * from.slice_pitch + y * from.row_pitch, size.x * voxel_bytes);
    }
  }
}

class HostTexture final : public Texture {
 public:
  /// Without an `owner`, the voxels are borrowed.
  HostTexture(const VoxelLayout& layout, const std::byte* voxels, std::shared_ptr<const VoxelSource> owner)
      : Texture(layout), voxels_(const_cast<std::byte*>(voxels)), owner_(std::move(owner)) {}

  void write(const Box& box, Pitched<const std::byte> from) override {
    copy_rows(box.size(), layout().voxel_bytes(), from, corner<std::byte>(box));
  }

  void read(const Box& box, Pitched<std::byte> to) const override {
    copy_rows(box.size(), layout().voxel_bytes(), corner<const std::byte>(box), to);
  }

  std::shared_ptr<const void> bind(TextureView& view) const override {
    view.voxels = voxels_;
    return owner_;
  }

 private:
  template <class Byte>
  Pitched<Byte> corner(const Box& box) const {
    const std::size_t voxel = layout().voxel_bytes();
    return packed<Byte>(voxels_ + linear_index(box.begin, layout().dims) * voxel, layout().dims, voxel);
  }

  std::byte* voxels_;
  std::shared_ptr<const VoxelSource> owner_;
};

/// One frame of a source, as if it were the only one.
class FrameSource final : public VoxelSource {
 public:
  FrameSource(const VoxelSource& source, int frame) : source_(source), frame_(frame) {}
  void read(const Box& box, int /*frame*/, std::byte* out) const override { source_.read(box, frame_, out); }

 private:
  const VoxelSource& source_;
  int frame_;
};

class CpuBackend final : public Backend {
 public:
  BackendChoice kind() const override { return BackendChoice::Cpu; }
  std::string device() const override { return fmt::format("CPU, {} threads", tbb::info::default_concurrency()); }

  Buffer allocate(std::size_t bytes) override {
    auto* memory = static_cast<std::byte*>(std::malloc(bytes + kResidentSlack));
    if (memory == nullptr) throw OutOfMemory(fmt::format("there is not enough memory for {} MB more", bytes >> 20));
    return {memory, std::free};
  }

  void copy(void* to, const void* from, std::size_t bytes) override { std::memcpy(to, from, bytes); }

  std::shared_ptr<Texture> create_texture(const VoxelLayout& layout) override {
    auto memory = std::make_shared<MemorySource>(layout);
    return std::make_shared<HostTexture>(layout, memory->data(), memory);
  }

  std::shared_ptr<const Texture> upload(const VoxelSource& source, const VoxelLayout& layout, int frame) override {
    if (const std::byte* voxels = source.resident(frame)) return std::make_shared<HostTexture>(layout, voxels, nullptr);
    const Volume copy = in_memory({.layout = layout, .source = std::make_shared<FrameSource>(source, frame)});
    return std::make_shared<HostTexture>(layout, copy.source->resident(0), copy.source);
  }

  void run(const Job& job, const std::stop_token& stop) override { run_job(job, stop); }
  void finish() override {}
};

}  // namespace

std::shared_ptr<Backend> make_cpu_backend() { return std::make_shared<CpuBackend>(); }

}  // namespace voxloupe
