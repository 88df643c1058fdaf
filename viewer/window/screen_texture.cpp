#include "viewer/window/screen_texture.hpp"

#include <glad/gl.h>

namespace voxloupe {

ScreenTexture::ScreenTexture() {
  glGenTextures(1, &name_);
  glBindTexture(GL_TEXTURE_2D, name_);
  for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
    glTexParameteri(GL_TEXTURE_2D, wrap, GL_CLAMP_TO_EDGE);
  // This smooths coarse pictures. A full one lies pixel on pixel, and is not changed.
  for (const GLenum use : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
    glTexParameteri(GL_TEXTURE_2D, use, GL_LINEAR);
}

ScreenTexture::~ScreenTexture() { glDeleteTextures(1, &name_); }

void ScreenTexture::upload(glm::ivec2 size, unsigned buffer, const void* pixels) {
  glBindTexture(GL_TEXTURE_2D, name_);
  if (size != size_) glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.x, size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  size_ = size;
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

}  // namespace voxloupe
