#pragma once

#include "core/engine/engine.hpp"
#include "core/support/error.hpp"

struct cudaGraphicsResource;
struct CUstream_st;

namespace voxloupe {

/// CUDA and OpenGL cannot share a buffer. Frames can still go through host memory.
class InteropError : public Error {
 public:
  using Error::Error;
};

/// An OpenGL pixel buffer object that is registered with CUDA. It belongs to the thread of the OpenGL context, which
/// lends it to another to draw in.
class PixelBuffer {
 public:
  /// Throws InteropError where OpenGL runs on another device, or the environment has VOXLOUPE_NO_INTEROP=1.
  PixelBuffer(const Gpu& gpu, std::size_t pixels, bool has_depths);
  PixelBuffer(const PixelBuffer&) = delete;
  ~PixelBuffer();

  std::size_t pixels() const { return pixels_; }
  unsigned name() const { return name_; }
  bool has_depths() const { return has_depths_; }
  /// In bytes. The depths come after the colours.
  std::size_t depths_offset() const { return pixels_ * sizeof(std::uint32_t); }

  /// Hands the buffer to CUDA. What it held is lost.
  void map();
  /// Waits until OpenGL has let go of the mapped buffer. Any thread may call it.
  Target target() const;
  /// Hands it back, if it is mapped. All kernels that write to it must have ended.
  void unmap();

 private:
  std::size_t bytes() const { return depths_offset() + (has_depths_ ? pixels_ * sizeof(float) : 0); }
  void release();

  int gpu_;
  std::size_t pixels_;
  bool has_depths_;
  unsigned name_ = 0;
  cudaGraphicsResource* resource_ = nullptr;
  CUstream_st* stream_ = nullptr;  // for the handing over alone, so that OpenGL never waits behind a kernel
  bool mapped_ = false;
  void* memory_ = nullptr;
};

}  // namespace voxloupe
