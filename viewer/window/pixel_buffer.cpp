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

PixelBuffer::PixelBuffer(std::size_t pixels, bool has_depths) : pixels_(pixels), has_depths_(has_depths) {
  glGenBuffers(1, &name_);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, name_);
  glBufferData(GL_PIXEL_UNPACK_BUFFER, GLsizeiptr(bytes()), nullptr, GL_STREAM_COPY);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  // No buffer is named 0, so that registration fails as a real one does.
  const cudaError_t status =
      cudaGraphicsGLRegisterBuffer(&resource_, interop_is_refused() ? 0 : name_, cudaGraphicsRegisterFlagsWriteDiscard);
  if (status != cudaSuccess) glDeleteBuffers(1, &name_);
  check(status, "cudaGraphicsGLRegisterBuffer");
}

PixelBuffer::~PixelBuffer() {
  failed(cudaGraphicsUnregisterResource(resource_));  // only after a fault, which has been reported
  glDeleteBuffers(1, &name_);
}

void PixelBuffer::fill(void* stream, const std::function<void(Target)>& draw) {
  auto* const queue = static_cast<cudaStream_t>(stream);
  check(cudaGraphicsMapResources(1, &resource_, queue), "cudaGraphicsMapResources");
  try {
    // The pointer may change at every map.
    void* pointer = nullptr;
    std::size_t mapped = 0;
    check(cudaGraphicsResourceGetMappedPointer(&pointer, &mapped, resource_), "cudaGraphicsResourceGetMappedPointer");
    if (mapped < bytes()) throw InteropError("OpenGL had no memory for the pixel buffer");
    void* depths = has_depths_ ? static_cast<std::byte*>(pointer) + depths_offset() : nullptr;
    draw({static_cast<std::uint32_t*>(pointer), true, static_cast<float*>(depths)});
  } catch (...) {
    failed(cudaGraphicsUnmapResources(1, &resource_, queue));  // the first failure is the one to report
    throw;
  }
  check(cudaGraphicsUnmapResources(1, &resource_, queue), "cudaGraphicsUnmapResources");
}

}  // namespace voxloupe

#else

namespace voxloupe {

PixelBuffer::PixelBuffer(std::size_t pixels, bool has_depths) : pixels_(pixels), has_depths_(has_depths) {
  throw InteropError("this build has no CUDA");
}
PixelBuffer::~PixelBuffer() = default;
void PixelBuffer::fill(void*, const std::function<void(Target)>&) { throw InteropError("this build has no CUDA"); }

}  // namespace voxloupe

#endif
