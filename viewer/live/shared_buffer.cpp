#include "viewer/live/shared_buffer.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#if VOXLOUPE_HAS_CUDA
#include "core/backend/cuda/context.hpp"
#endif

namespace voxloupe {

// CUDA shares whole blocks of 2 MiB, and with a smaller buffer would share its neighbours too.
std::size_t SharedBuffer::rounded(std::size_t bytes) {
  constexpr std::size_t kBlock = 2 << 20;
  return (bytes + kBlock - 1) / kBlock * kBlock;
}

SharedBuffer::SharedBuffer(const Gpu* gpu, std::size_t least_bytes)
    : gpu_(gpu != nullptr ? gpu->number : -1), bytes_(rounded(least_bytes)) {
  if (gpu != nullptr) {
    allocate_on_gpu();
    return;
  }
  file_ = io::Descriptor(memfd_create("voxloupe-live", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  const bool sealed = ftruncate(file_.get(), off_t(bytes_)) == 0 &&
                      fcntl(file_.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0;
  void* memory = sealed ? mmap(nullptr, bytes_, PROT_READ, MAP_SHARED, file_.get(), 0) : MAP_FAILED;
  if (memory == MAP_FAILED && errno == ENOMEM) throw std::bad_alloc();
  if (memory == MAP_FAILED) fail("there is no shared memory for it: {}", io::system_cause());
  data_ = {static_cast<std::byte*>(memory), [bytes = bytes_](std::byte* mapped) { munmap(mapped, bytes); }};
}

#if VOXLOUPE_HAS_CUDA

// The back end's own memory comes from a pool, which cannot be exported.
void SharedBuffer::allocate_on_gpu() {
  void* memory = nullptr;
  use_gpu(gpu_);
  check_cuda(cudaMalloc(&memory, bytes_), "allocate memory");
  data_ = {static_cast<std::byte*>(memory), [gpu = gpu_](std::byte* freed) {
             use_gpu(gpu);
             cudaFree(freed);
           }};
  cudaIpcMemHandle_t handle;
  check_cuda(cudaIpcGetMemHandle(&handle, memory), "share memory");
  std::memcpy(handle_.data(), &handle, sizeof handle);
}

void SharedBuffer::copy_to_host(std::byte* to, std::size_t bytes) const {
  if (place() == Place::Host) return void(std::memcpy(to, data(), bytes));
  cudaStream_t stream = thread_stream(gpu_);
  check_cuda(cudaMemcpyAsync(to, data(), bytes, cudaMemcpyDeviceToHost, stream), "copy voxels");
  check_cuda(cudaStreamSynchronize(stream), "copy voxels");
}

#else

void SharedBuffer::allocate_on_gpu() { fail("this build has no CUDA"); }
void SharedBuffer::copy_to_host(std::byte* to, std::size_t bytes) const { std::memcpy(to, data(), bytes); }

#endif

}  // namespace voxloupe
