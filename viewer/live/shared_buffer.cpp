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

SharedBuffer::SharedBuffer(Place place, std::size_t least_bytes) : place_(place), bytes_(rounded(least_bytes)) {
  if (place == Place::Gpu) {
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
  check_cuda(cudaMalloc(&memory, bytes_), "allocate memory");
  data_ = {static_cast<std::byte*>(memory), cudaFree};
  cudaIpcMemHandle_t handle;
  check_cuda(cudaIpcGetMemHandle(&handle, memory), "share memory");
  std::memcpy(handle_.data(), &handle, sizeof handle);
}

void SharedBuffer::copy_to_host(std::byte* to, std::size_t bytes) const {
  if (place_ == Place::Host) return void(std::memcpy(to, data(), bytes));
  check_cuda(cudaMemcpyAsync(to, data(), bytes, cudaMemcpyDeviceToHost, cudaStreamPerThread), "copy voxels");
  check_cuda(cudaStreamSynchronize(cudaStreamPerThread), "copy voxels");
}

bool draws_on(const Backend& backend, const std::array<char, 16>& uuid) {
  if (backend.kind() != BackendChoice::Cuda) return false;
  static const cudaUUID_t own = [] {
    cudaDeviceProp properties{};
    check_cuda(cudaGetDeviceProperties(&properties, 0), "describe the GPU");
    return properties.uuid;
  }();
  return std::memcmp(&own, uuid.data(), uuid.size()) == 0;
}

#else

void SharedBuffer::allocate_on_gpu() { fail("this build has no CUDA"); }
void SharedBuffer::copy_to_host(std::byte* to, std::size_t bytes) const { std::memcpy(to, data(), bytes); }
bool draws_on(const Backend&, const std::array<char, 16>&) { return false; }

#endif

}  // namespace voxloupe
