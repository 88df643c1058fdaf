#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <atomic>
#include <cstddef>

#include "core/backend/backend.hpp"

namespace voxloupe {

/// Throws an Error that names what was being `done`, such as "copy voxels".
void check_cuda(cudaError_t status, const char* done);
/// Whether it has ever thrown.
bool cuda_has_failed();

/// Has this thread's further CUDA calls go to a GPU. Every thread starts on GPU 0, where even freeing another's memory
/// would set up a context. It can fail only the first time, or after a fault.
cudaError_t use_gpu(int number);

/// cudaStreamPerThread of a GPU, which it makes the thread's current one. Copies on it wait for no kernel.
cudaStream_t thread_stream(int gpu);

/// Host memory to copy to and from a GPU through, which is `pinned` if that is asked for and can be had.
Buffer staging_memory(int gpu, std::size_t bytes, bool pinned);

/// The streams and the memory account, which every CUDA resource shares, and so keeps alive. Each function that a CUDA
/// call may follow makes its GPU the thread's current one.
class CudaContext {
 public:
  /// A `memory_limit` of 0 is none.
  CudaContext(int device, std::size_t memory_limit);
  ~CudaContext();
  CudaContext(const CudaContext&) = delete;
  CudaContext& operator=(const CudaContext&) = delete;

  /// The calling thread's.
  cudaStream_t stream() const;
  cudaMemPool_t pool() const { return pool_; }
  int device() const { return device_; }
  void finish() const;

  /// Counts `bytes` as used if the limit allows it and `allocate` succeeds; otherwise throws.
  template <class Allocate>
  void claim(std::size_t bytes, Allocate allocate) {
    use_gpu(device_);
    const bool within_limit = (used_ += bytes) <= limit_;
    const cudaError_t status = within_limit ? allocate() : cudaErrorMemoryAllocation;
    if (status != cudaSuccess) refuse(bytes, status, within_limit);
  }
  void release(std::size_t bytes) { used_ -= bytes; }
  /// What could still be claimed.
  std::size_t spare() const;
  std::size_t capacity() const { return used_ + spare(); }

 private:
  void refuse(std::size_t bytes, cudaError_t status, bool within_limit);

  int device_;
  std::array<cudaStream_t, 3> streams_{};
  cudaMemPool_t pool_ = nullptr;
  std::size_t limit_;
  std::atomic<std::size_t> used_ = 0;
};

}  // namespace voxloupe
