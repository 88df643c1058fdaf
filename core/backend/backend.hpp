#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/scene/sampler.hpp"
#include "core/support/error.hpp"
#include "core/volume/rows.hpp"

namespace voxloupe {

struct Job;          // core/kernel/job.hpp
struct TextureView;  // core/kernel/texture_view.hpp

/// Memory that a back end's kernels can reach: on the GPU for CUDA, and the host's for the CPU.
using Buffer = std::shared_ptr<std::byte>;

/// A 3D array of u8, i8, u16, i16, f16 or f32, with 1, 2 or 4 channels.
class Texture {
 public:
  explicit Texture(const VoxelLayout& layout) : layout_(layout) {}
  virtual ~Texture() = default;

  const VoxelLayout& layout() const { return layout_; }
  /// These two return when the copy is done. With CUDA the pointer may be the host's or the device's.
  virtual void write(const Box& box, Pitched<const std::byte> from) = 0;
  virtual void read(const Box& box, Pitched<std::byte> to) const = 0;
  /// Writes a small box that no kernel is reading, from the host. It neither waits for other work nor holds it up.
  virtual void write_aside(const Box& box, const std::byte* voxels) {
    write(box, packed(voxels, box.size(), layout_.voxel_bytes()));
  }
  /// Fills in the handles by which kernels reach the texture with `view`'s settings. They last as long as the result.
  virtual std::shared_ptr<const void> bind(TextureView& view) const = 0;

 private:
  VoxelLayout layout_;
};

constexpr auto names_of(BackendChoice) { return std::array{"auto", "cuda", "cpu"}; }

/// CUDA has a stream for each of these, and the GPU starts the blocks of the later ones first.
enum class WorkStream { Compute, Frames, QuickFrames };

/// While it lives, the kernels and copies of its thread go on another stream than WorkStream::Compute.
class OnStream {
 public:
  explicit OnStream(WorkStream stream) : before_(std::exchange(current_, stream)) {}
  OnStream(const OnStream&) = delete;
  ~OnStream() { current_ = before_; }

  static WorkStream current() { return current_; }

 private:
  inline static thread_local WorkStream current_ = WorkStream::Compute;
  WorkStream before_;
};

/// CUDA and OpenGL know a GPU by the same one, in every process.
using GpuUuid = std::array<char, 16>;

struct Gpu {
  int number;  // CUDA's, in this process
  std::string name;
  GpuUuid uuid;
};

/// A processor that runs the kernels. Any thread may use it, and each thread's work runs in the order given. What
/// kernels write or read must not be handed to another thread until `finish` has returned.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual BackendChoice kind() const = 0;
  virtual std::string device() const = 0;
  /// Null for the CPU.
  virtual const Gpu* gpu() const { return nullptr; }
  /// The cudaStream_t that this thread's kernels are launched on; null for the CPU.
  virtual void* stream() const { return nullptr; }

  /// The bytes that it could hold in all, as things are now.
  virtual std::size_t capacity() const = 0;
  /// What it does not yet hold of those.
  virtual std::size_t spare_memory() const = 0;
  /// Whether something that could be done without may be allocated. It must leave as much again free.
  bool can_spare(std::size_t bytes) const { return bytes <= spare_memory() / 2; }
  virtual glm::ivec3 largest_texture() const = 0;

  /// Memory and textures that cannot be had throw OutOfMemory.
  virtual Buffer allocate(std::size_t bytes) = 0;
  /// Between host memory and a Buffer, either way; returns when the host's side may be used again.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  /// The same from a Buffer to the host, and sooner where it is little.
  virtual void download(void* to, const void* from, std::size_t bytes) { copy(to, from, bytes); }
  /// Of a Buffer; queued as a job is.
  virtual void fill(void* to, std::uint8_t value, std::size_t bytes) = 0;

  virtual std::shared_ptr<Texture> create_texture(const VoxelLayout& layout) = 0;
  /// A texture of one frame of `source`. It may borrow a resident frame, and then must not be used after the source.
  virtual std::shared_ptr<const Texture> upload(const VoxelSource& source, const VoxelLayout& layout, int frame) = 0;

  /// CUDA queues the job and returns. The CPU runs it, and throws Cancelled soon after a stop is requested.
  virtual void run(const Job& job, const std::stop_token& stop = {}) = 0;
  /// Waits for all that was queued on this thread's stream.
  virtual void finish() = 0;
  /// Why it can do no more work, such as a kernel's illegal access; empty while it can. It does not wait.
  virtual std::string fault() const { return {}; }
};

struct BackendOptions {
  BackendChoice choice = BackendChoice::Auto;
  std::size_t gpu_memory = 0;   // the most to use, in bytes; 0 for no limit
  std::size_t host_memory = 0;  // the same for the CPU; with 0, half of what is available
  std::optional<int> gpu;       // CUDA's number of the one to use
  /// Which GPU draws the window. It may wait for the window to open, so it is asked only where there is a choice.
  std::function<GpuUuid()> window_gpu;
};

struct ChosenBackend {
  std::shared_ptr<Backend> backend;
  std::string why_not_cuda;  // a phrase such as "no NVIDIA driver is installed"; empty with CUDA
};

/// Auto prefers CUDA, on the GPU that is named, else on the window's, else on the thread's current one. Asking for CUDA
/// or for a GPU where it cannot run is an Error. Starting CUDA takes some tenths of a second.
ChosenBackend choose_backend(const BackendOptions& options);

/// Those that CUDA finds, in the order of their numbers.
std::vector<Gpu> list_gpus();

}  // namespace voxloupe
