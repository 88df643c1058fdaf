#pragma once

#include <cstdint>
#include <span>

#include "core/support/host_device.hpp"
#include "viewer/window/pixel_buffer.hpp"

namespace voxloupe {

/// The OpenGL textures that hold a pane's latest frame: its colours and, in 3D, its depths.
class ScreenTexture {
 public:
  ScreenTexture();
  ScreenTexture(const ScreenTexture&) = delete;
  ~ScreenTexture();

  unsigned colors() const { return colors_.name; }
  unsigned depths() const { return depths_.name; }
  /// Zero until the first upload.
  glm::ivec2 size() const { return colors_.size; }
  bool has_depths() const { return has_depths_; }
  /// Of the latest upload, counted over all textures.
  std::uint64_t upload_number() const { return upload_number_; }

  /// These two throw std::bad_alloc where OpenGL has no memory. `depths` may be empty.
  void upload(glm::ivec2 size, std::span<const std::uint32_t> pixels, std::span<const float> depths);
  /// Without leaving the GPU.
  void upload(glm::ivec2 size, const PixelBuffer& buffer);

 private:
  struct Texture {
    unsigned internal_format, format, type;
    unsigned name = 0;
    glm::ivec2 size{0};

    /// With a `buffer` other than 0, `texels` is an offset into it.
    void upload(glm::ivec2 new_size, unsigned buffer, const void* texels);
  };

  Texture colors_;
  Texture depths_;
  bool has_depths_ = false;
  std::uint64_t upload_number_ = 0;
  inline static std::uint64_t uploads_ = 0;
};

}  // namespace voxloupe
