#pragma once

#include <functional>

#include "core/engine/engine.hpp"
#include "core/support/error.hpp"

struct cudaGraphicsResource;

namespace voxloupe {

/// CUDA and OpenGL cannot share a buffer. Frames can still go through host memory.
class InteropError : public Error {
 public:
  using Error::Error;
};

/// An OpenGL pixel buffer object that is registered with CUDA. It belongs to the thread of the OpenGL context.
class PixelBuffer {
 public:
  /// Throws InteropError where OpenGL runs on another device, or the environment has VOXLOUPE_NO_INTEROP=1.
  PixelBuffer(std::size_t pixels, bool has_depths);
  PixelBuffer(const PixelBuffer&) = delete;
  ~PixelBuffer();

  std::size_t pixels() const { return pixels_; }
  unsigned name() const { return name_; }
  bool has_depths() const { return has_depths_; }
  /// In bytes. The depths come after the colours.
  std::size_t depths_offset() const { return pixels_ * sizeof(std::uint32_t); }

  /// Maps the buffer while `draw` queues its work on `stream`. What it held before is lost, and OpenGL calls made
  /// afterwards wait for the work.
  void fill(void* stream, const std::function<void(Target)>& draw);

 private:
  std::size_t bytes() const { return depths_offset() + (has_depths_ ? pixels_ * sizeof(float) : 0); }

  std::size_t pixels_;
  bool has_depths_;
  unsigned name_ = 0;
  cudaGraphicsResource* resource_ = nullptr;
};

}  // namespace voxloupe
