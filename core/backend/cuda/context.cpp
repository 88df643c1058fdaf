#include "core/backend/cuda/context.hpp"

#include <algorithm>
#include <cstdint>

#include "core/support/error.hpp"

namespace voxloupe {

namespace {

std::atomic<bool> a_call_has_failed = false;

}  // namespace

bool cuda_has_failed() { return a_call_has_failed; }

void check_cuda(cudaError_t status, const char* done) {
  if (status == cudaSuccess) return;
  a_call_has_failed = true;
  cudaGetLastError();  // so that the next launch is not blamed for it
  fail("CUDA could not {}: {}", done, cudaGetErrorString(status));
}

// It is not set again where it is current, since that would replace a context that the library's user has made.
cudaError_t use_gpu(int number) {
  int current = 0;
  return cudaGetDevice(&current) == cudaSuccess && current == number ? cudaSuccess : cudaSetDevice(number);
}

cudaStream_t thread_stream(int gpu) {
  use_gpu(gpu);
  return cudaStreamPerThread;
}

Buffer staging_memory(int gpu, std::size_t bytes, bool pinned) {
  if (!pinned) return {new std::byte[bytes], [](std::byte* memory) { delete[] memory; }};
  void* memory = nullptr;
  use_gpu(gpu);
  if (cudaMallocHost(&memory, bytes) != cudaSuccess) {
    cudaGetLastError();
    return staging_memory(gpu, bytes, false);  // slower, and no less right
  }
  return {static_cast<std::byte*>(memory), [gpu](std::byte* pinned_memory) {
            use_gpu(gpu);
            cudaFreeHost(pinned_memory);
          }};
}

CudaContext::CudaContext(int device, std::size_t memory_limit)
    : device_(device), limit_(memory_limit == 0 ? SIZE_MAX : memory_limit) {
  check_cuda(use_gpu(device_), "start");
  int priority = 0;  // lower numbers go first, and CUDA clamps them to the range that the GPU has
  for (cudaStream_t& stream : streams_) {
    check_cuda(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority--), "start");
  }
  // Frames allocate scratch memory, which is quick only while a pool keeps what is given back to it. The default pool
  // belongs to the program that the library is part of.
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = device_;
  check_cuda(cudaMemPoolCreate(&pool_, &properties), "create a memory pool");
  std::uint64_t kept = std::min<std::uint64_t>(256 << 20, limit_ / 16);
  check_cuda(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &kept), "set up its memory pool");
}

CudaContext::~CudaContext() {
  use_gpu(device_);
  for (cudaStream_t stream : streams_) {
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
  }
  cudaMemPoolDestroy(pool_);
}

cudaStream_t CudaContext::stream() const {
  use_gpu(device_);
  return streams_[int(OnStream::current())];
}

void CudaContext::finish() const { check_cuda(cudaStreamSynchronize(stream()), "finish its work"); }

std::size_t CudaContext::spare() const {
  std::size_t free = 0;
  std::size_t total = 0;
  use_gpu(device_);
  check_cuda(cudaMemGetInfo(&free, &total), "count its free memory");
  return std::min(free, limit_ - std::min<std::size_t>(limit_, used_));
}

void CudaContext::refuse(std::size_t bytes, cudaError_t status, bool within_limit) {
  release(bytes);
  if (status != cudaErrorMemoryAllocation) check_cuda(status, "allocate memory");
  cudaGetLastError();
  throw OutOfMemory(fmt::format("{} for {:.4g} MB more; --backend cpu needs no GPU memory",
                                within_limit ? "the GPU has no room" : "--gpu-memory leaves no room",
                                double(bytes) / 1e6));
}

}  // namespace voxloupe
