#pragma once

#include <string_view>

#include "core/support/host_device.hpp"

namespace voxloupe {

/// A linked OpenGL program.
class ShaderProgram {
 public:
  /// Throws Error, with the driver's log, where the GLSL is refused.
  ShaderProgram(std::string_view vertex_source, std::string_view fragment_source);
  ShaderProgram(const ShaderProgram&) = delete;
  ~ShaderProgram();

  void use() const;

  // These set a uniform while the program is in use.
  void set(const char* uniform, int value) const;
  void set(const char* uniform, glm::vec2 value) const;
  void set(const char* uniform, glm::vec4 value) const;

 private:
  unsigned name_;
};

}  // namespace voxloupe
