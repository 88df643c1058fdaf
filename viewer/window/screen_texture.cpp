#include "viewer/window/screen_texture.hpp"

#include <glad/gl.h>

#include <new>

namespace voxloupe {
namespace {

GLuint make_texture(GLint filter) {
  GLuint name = 0;
  glGenTextures(1, &name);
  glBindTexture(GL_TEXTURE_2D, name);
  for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
    glTexParameteri(GL_TEXTURE_2D, wrap, GL_CLAMP_TO_EDGE);
  for (const GLenum use : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER}) glTexParameteri(GL_TEXTURE_2D, use, filter);
  return name;
}

}  // namespace

ScreenTexture::ScreenTexture()
    : colors_{GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, make_texture(GL_LINEAR)},
      depths_{GL_R32F, GL_RED, GL_FLOAT, make_texture(GL_NEAREST)} {}

ScreenTexture::~ScreenTexture() {
  glDeleteTextures(1, &colors_.name);
  glDeleteTextures(1, &depths_.name);
}

void ScreenTexture::upload(glm::ivec2 size, std::span<const std::uint32_t> pixels, std::span<const float> depths) {
  upload_number_ = ++uploads_;
  colors_.upload(size, 0, pixels.data());
  has_depths_ = !depths.empty();
  if (has_depths_) depths_.upload(size, 0, depths.data());
}

void ScreenTexture::upload(glm::ivec2 size, const PixelBuffer& buffer) {
  upload_number_ = ++uploads_;
  colors_.upload(size, buffer.name(), nullptr);
  has_depths_ = buffer.has_depths();
  if (has_depths_) depths_.upload(size, buffer.name(), reinterpret_cast<const void*>(buffer.depths_offset()));
}

void ScreenTexture::Texture::upload(glm::ivec2 new_size, unsigned buffer, const void* texels) {
  glBindTexture(GL_TEXTURE_2D, name);
  if (new_size != size) {
    size = {};
    glTexImage2D(GL_TEXTURE_2D, 0, GLint(internal_format), new_size.x, new_size.y, 0, format, type, nullptr);
    if (glGetError() == GL_OUT_OF_MEMORY) throw std::bad_alloc();
    size = new_size;
  }
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.x, size.y, format, type, texels);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

}  // namespace voxloupe
