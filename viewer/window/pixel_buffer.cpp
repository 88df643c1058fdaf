// The only file that sees both OpenGL and CUDA.
#include "viewer/window/pixel_buffer.hpp"

#if VOXLOUPE_HAS_CUDA

// glad stands in for GL/gl.h, so it comes first.
#include <glad/gl.h>
//
#include <cuda_gl_interop.h>
#include <cuda_runtime_api.h>

#include <cstdlib>
#include <string_view>

#include "core/backend/cuda/context.hpp"

namespace voxloupe {
namespace {

/// CUDA keeps a failure for the next cudaGetLastError, where it would be blamed on an innocent kernel launch.
bool failed(cudaError_t status) {
  if (status != cudaSuccess) cudaGetLastError();
  return status != cudaSuccess;
}

void check(cudaError_t status, const char* call) {
  if (failed(status)) throw InteropError(fmt::format("{} failed: {}", call, cudaGetErrorString(status)));
}

bool interop_is_refused() {
  const char* value = std::getenv("VOXLOUPE_NO_INTEROP");
  return value != nullptr && std::string_view(value) == "1";
}

}  // namespace

PixelBuffer::PixelBuffer(const Gpu& gpu, std::size_t pixels, bool has_depths)
    : gpu_(gpu.number), pixels_(pixels), has_depths_(has_depths) {
  use_gpu(gpu_);
  glGenBuffers(1, &name_);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, name_);
  glBufferData(GL_PIXEL_UNPACK_BUFFER, GLsizeiptr(bytes()), nullptr, GL_STREAM_COPY);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  try {
    // No buffer is named 0, so that registration fails as a real one does.
    check(cudaGraphicsGLRegisterBuffer(&resource_, interop_is_refused() ? 0 : name_,
                                       cudaGraphicsRegisterFlagsWriteDiscard),
          "cudaGraphicsGLRegisterBuffer");
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "cudaStreamCreateWithFlags");
  } catch (...) {
    release();
    throw;
  }
}

PixelBuffer::~PixelBuffer() { release(); }

// These calls fail only after a fault, which has been reported.
void PixelBuffer::release() {
  if (mapped_) failed(cudaGraphicsUnmapResources(1, &resource_, stream_));
  if (stream_ != nullptr) failed(cudaStreamDestroy(stream_));
  if (resource_ != nullptr) failed(cudaGraphicsUnregisterResource(resource_));
  glDeleteBuffers(1, &name_);
}

void PixelBuffer::map() {
  check(cudaGraphicsMapResources(1, &resource_, stream_), "cudaGraphicsMapResources");
  mapped_ = true;
  // The pointer may change at every map.
  std::size_t size = 0;
  check(cudaGraphicsResourceGetMappedPointer(&memory_, &size, resource_), "cudaGraphicsResourceGetMappedPointer");
  if (size < bytes()) throw InteropError("OpenGL had no memory for the pixel buffer");
}

Target PixelBuffer::target() const {
  use_gpu(gpu_);
  check(cudaStreamSynchronize(stream_), "cudaStreamSynchronize");
  void* depths = has_depths_ ? static_cast<std::byte*>(memory_) + depths_offset() : nullptr;
  return {static_cast<std::uint32_t*>(memory_), true, static_cast<float*>(depths)};
}

void PixelBuffer::unmap() {
  if (!std::exchange(mapped_, false)) return;
  check(cudaGraphicsUnmapResources(1, &resource_, stream_), "cudaGraphicsUnmapResources");
}

}  // namespace voxloupe

#else

namespace voxloupe {

PixelBuffer::PixelBuffer(const Gpu& gpu, std::size_t pixels, bool has_depths)
    : gpu_(gpu.number), pixels_(pixels), has_depths_(has_depths) {
  throw InteropError("this build has no CUDA");
}
PixelBuffer::~PixelBuffer() = default;
void PixelBuffer::map() {}
Target PixelBuffer::target() const { return {}; }
void PixelBuffer::unmap() {}

}  // namespace voxloupe

#endif
