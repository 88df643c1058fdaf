#include "core/backend/cpu/cpu_backend.hpp"

#include <tbb/info.h>

#include <cstdlib>
#include <cstring>

#include "core/backend/cpu/run_job.hpp"
#include "core/kernel/texture_view.hpp"
#include "core/support/host_memory.hpp"
#include "core/volume/memory_source.hpp"
#include "core/volume/rows.hpp"

namespace voxloupe {
namespace {

[[noreturn]] void refuse(std::size_t bytes) {
  throw OutOfMemory(fmt::format("there is not enough memory for {:.4g} MB more", double(bytes) / 1e6));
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

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(std::size_t memory_limit) : limit_(memory_limit) {}

  BackendChoice kind() const override { return BackendChoice::Cpu; }
  std::string device() const override { return fmt::format("CPU, {} threads", tbb::info::default_concurrency()); }

  // The other half is for pages, pictures, the system's cache of the file, and other programs.
  std::size_t capacity() const override { return limit_ != 0 ? limit_ : (available_memory() + *used_) / 2; }
  std::size_t spare_memory() const override {
    const std::size_t all = capacity();
    return all - std::min<std::size_t>(all, *used_);
  }
  /// Past this, a float no longer tells places within a texel apart.
  glm::ivec3 largest_texture() const override { return glm::ivec3(1 << 22); }

  Buffer allocate(std::size_t bytes) override {
    // malloc would promise more than there is.
    if (bytes > kUncheckedBytes && bytes > available_memory()) refuse(bytes);
    const Buffer memory(static_cast<std::byte*>(std::malloc(bytes + kResidentSlack)), std::free);
    if (!memory) refuse(bytes);
    return counted(memory, bytes);
  }

  void copy(void* to, const void* from, std::size_t bytes) override { std::memcpy(to, from, bytes); }
  void fill(void* to, std::uint8_t value, std::size_t bytes) override { std::memset(to, value, bytes); }

  std::shared_ptr<Texture> create_texture(const VoxelLayout& layout) override {
    auto memory = counted(std::make_shared<MemorySource>(layout), layout.frame_bytes());
    return std::make_shared<HostTexture>(layout, memory->data(), memory);
  }

  std::shared_ptr<const Texture> upload(const VoxelSource& source, const VoxelLayout& layout, int frame) override {
    if (const std::byte* voxels = source.resident(frame)) return std::make_shared<HostTexture>(layout, voxels, nullptr);
    const std::shared_ptr<const VoxelSource> lent(&source, [](const VoxelSource*) {});
    const Volume copy = in_memory(one_frame({.layout = layout, .source = lent}, frame));
    return std::make_shared<HostTexture>(layout, copy.source->resident(0), counted(copy.source, layout.frame_bytes()));
  }

  void run(const Job& job, const std::stop_token& stop) override { run_job(job, stop); }
  void finish() override {}

 private:
  /// The same pointer, whose bytes count as used while it lives.
  template <class T>
  std::shared_ptr<T> counted(std::shared_ptr<T> memory, std::size_t bytes) {
    if (limit_ != 0 && *used_ + bytes > limit_) refuse(bytes);
    *used_ += bytes;
    return {memory.get(), [memory, used = used_, bytes](T*) mutable {
              memory.reset();
              *used -= bytes;
            }};
  }

  std::size_t limit_;
  std::shared_ptr<std::atomic<std::size_t>> used_ = std::make_shared<std::atomic<std::size_t>>(0);
};

}  // namespace

std::shared_ptr<Backend> make_cpu_backend(std::size_t memory_limit) {
  return std::make_shared<CpuBackend>(memory_limit);
}

}  // namespace voxloupe
