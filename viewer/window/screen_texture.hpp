#pragma once

#include <cstdint>
#include <span>

#include "core/support/host_device.hpp"

namespace voxloupe {

/// The OpenGL texture that holds a pane's latest picture.
class ScreenTexture {
 public:
  ScreenTexture();
  ScreenTexture(const ScreenTexture&) = delete;
  ~ScreenTexture();

  unsigned name() const { return name_; }
  /// Zero until the first upload.
  glm::ivec2 size() const { return size_; }

  void upload(glm::ivec2 size, std::span<const std::uint32_t> pixels) { upload(size, 0, pixels.data()); }
  /// From a pixel buffer object, without leaving the GPU.
  void upload(glm::ivec2 size, unsigned buffer) { upload(size, buffer, nullptr); }

 private:
  void upload(glm::ivec2 size, unsigned buffer, const void* pixels);

  unsigned name_ = 0;
  glm::ivec2 size_{0};
};

}  // namespace voxloupe
