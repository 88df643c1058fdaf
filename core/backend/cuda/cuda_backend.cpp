#include "core/backend/cuda/cuda_backend.hpp"

#include <algorithm>

#include "core/backend/cuda/array_texture.hpp"
#include "core/backend/cuda/launch.hpp"

namespace voxloupe {
namespace {

cudaDeviceProp properties_of(int gpu) {
  cudaDeviceProp properties{};
  check_cuda(cudaGetDeviceProperties(&properties, gpu), "describe the GPU");
  return properties;
}

Gpu described(int number, const cudaDeviceProp& properties) {
  return {number, properties.name, std::to_array(properties.uuid.bytes)};
}

bool is_pageable(const void* memory) {
  cudaPointerAttributes attributes{};
  check_cuda(cudaPointerGetAttributes(&attributes, memory), "look up an address");
  return attributes.type == cudaMemoryTypeUnregistered;
}

class CudaBackend final : public Backend {
 public:
  CudaBackend(int gpu, std::size_t memory_limit) : context_(std::make_shared<CudaContext>(gpu, memory_limit)) {
    const cudaDeviceProp properties = properties_of(gpu);
    gpu_ = described(gpu, properties);
    largest_ = {properties.maxTexture3D[0], properties.maxTexture3D[1], properties.maxTexture3D[2]};
    const cudaError_t status = find_kernels();
    if (status == cudaSuccess) return;
    cudaGetLastError();
    if (status == cudaErrorUnsupportedPtxVersion) {
      fail("the NVIDIA driver is too old to compile this build's PTX for the {}; update it, or build on this machine",
           gpu_.name);
    }
    fail("this build has no code for the {} (compute capability {}.{}); build again on this machine", gpu_.name,
         properties.major, properties.minor);
  }

  BackendChoice kind() const override { return BackendChoice::Cuda; }
  std::string device() const override { return gpu_.name; }
  const Gpu* gpu() const override { return &gpu_; }
  void* stream() const override { return context_->stream(); }

  std::size_t capacity() const override { return context_->capacity(); }
  std::size_t spare_memory() const override { return context_->spare(); }
  glm::ivec3 largest_texture() const override { return largest_; }

  Buffer allocate(std::size_t bytes) override {
    void* memory = nullptr;
    context_->claim(bytes, [&] {
      return cudaMallocFromPoolAsync(&memory, std::max<std::size_t>(bytes, 1), context_->pool(), context_->stream());
    });
    // Freed in stream order, so kernels that this thread has queued may still use it.
    return {static_cast<std::byte*>(memory), [context = context_, bytes](std::byte* freed) {
              cudaFreeAsync(freed, context->stream());
              context->release(bytes);
            }};
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    // A copy to or from pageable memory holds the driver until it is done, and so holds up the window's calls. It
    // therefore waits for the kernels outside the driver, and goes in pieces.
    constexpr std::size_t kPieceBytes = 2 << 20;
    finish();
    const std::size_t piece = bytes <= kPieceBytes || is_pageable(to) || is_pageable(from) ? kPieceBytes : bytes;
    for (std::size_t at = 0; at < bytes; at += piece) {
      check_cuda(cudaMemcpyAsync(static_cast<std::byte*>(to) + at, static_cast<const std::byte*>(from) + at,
                                 std::min(piece, bytes - at), cudaMemcpyDefault, context_->stream()),
                 "copy memory");
      finish();
    }
  }

  // Into pinned memory, a copy can queue behind the kernels, and is waited for together with them.
  void download(void* to, const void* from, std::size_t bytes) override {
    constexpr std::size_t kMostBytes = 64 << 10;
    if (bytes > kMostBytes) return copy(to, from, bytes);
    Buffer pinned;
    if (!idle_pinned_.try_pop(pinned)) pinned = staging_memory(gpu_.number, kMostBytes, true);
    check_cuda(cudaMemcpyAsync(pinned.get(), from, bytes, cudaMemcpyDeviceToHost, context_->stream()), "copy memory");
    finish();
    std::memcpy(to, pinned.get(), bytes);
    idle_pinned_.push(std::move(pinned));
  }

  void fill(void* to, std::uint8_t value, std::size_t bytes) override {
    check_cuda(cudaMemsetAsync(to, value, bytes, context_->stream()), "clear memory");
  }

  std::shared_ptr<Texture> create_texture(const VoxelLayout& layout) override { return create_array(layout, true); }

  std::shared_ptr<const Texture> upload(const VoxelSource& source, const VoxelLayout& layout, int frame) override {
    auto texture = create_array(layout, false);
    texture->fill(source, frame);
    return texture;
  }

  void run(const Job& job, const std::stop_token& stop) override {
    if (stop.stop_requested()) throw Cancelled();
    check_cuda(launch(job, context_->stream()), "launch a kernel");
  }

  void finish() override { context_->finish(); }

  std::string fault() const override {
    if (!cuda_has_failed()) return "";  // asking would wait for the driver's lock while voxels are uploaded
    const cudaError_t status = cudaStreamQuery(context_->stream());
    return status == cudaSuccess || status == cudaErrorNotReady ? "" : cudaGetErrorString(status);
  }

 private:
  std::shared_ptr<ArrayTexture> create_array(const VoxelLayout& layout, bool writable) {
    if (glm::any(glm::greaterThan(layout.dims, largest_))) {
      fail("{} x {} x {} voxels are more than a texture of this GPU holds ({} x {} x {}); use --backend cpu",
           layout.dims.x, layout.dims.y, layout.dims.z, largest_.x, largest_.y, largest_.z);
    }
    return std::make_shared<ArrayTexture>(context_, layout, writable);
  }

  std::shared_ptr<CudaContext> context_;
  Gpu gpu_{};
  glm::ivec3 largest_{0};
  tbb::concurrent_queue<Buffer> idle_pinned_;
};

int count_gpus() {
  int driver = 0;
  check_cuda(cudaDriverGetVersion(&driver), "find its driver");
  if (driver == 0) fail("no NVIDIA driver is installed");
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    fail("the NVIDIA driver supports CUDA {}.{}, but this build needs {}; update the driver", driver / 1000,
         driver % 1000 / 10, CUDART_VERSION / 1000);
  }
  if (status == cudaErrorNoDevice) fail("no NVIDIA GPU was found");
  check_cuda(status, "start");
  return count;
}

[[noreturn]] void refuse_gpu_number() {
  std::string found;
  for (const Gpu& gpu : list_gpus()) found += fmt::format("{}{} ({})", found.empty() ? "" : ", ", gpu.number, gpu.name);
  fail("CUDA finds only GPU {}", found);
}

/// Null where CUDA cannot run there, as on a card that is only meant for the monitors.
std::shared_ptr<Backend> start_on(const GpuUuid& uuid, std::size_t memory_limit) {
  try {
    const std::vector<Gpu> gpus = list_gpus();
    const auto found = std::ranges::find(gpus, uuid, &Gpu::uuid);
    return found == gpus.end() ? nullptr : std::make_shared<CudaBackend>(found->number, memory_limit);
  } catch (const Error&) {
    return nullptr;
  }
}

}  // namespace

std::vector<Gpu> list_gpus() {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess) return {};
  std::vector<Gpu> gpus;
  gpus.reserve(count);
  for (int number = 0; number < count; ++number) gpus.push_back(described(number, properties_of(number)));
  return gpus;
}

std::shared_ptr<Backend> make_cuda_backend(const BackendOptions& options) {
  const int count = count_gpus();
  if (options.gpu && *options.gpu >= count) refuse_gpu_number();
  int current = 0;
  check_cuda(cudaGetDevice(&current), "start");
  if (!options.gpu && count > 1 && options.window_gpu) {
    if (auto backend = start_on(options.window_gpu(), options.gpu_memory)) return backend;
  }
  return std::make_shared<CudaBackend>(options.gpu.value_or(current), options.gpu_memory);
}

}  // namespace voxloupe
