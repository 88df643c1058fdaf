#include "viewer/window/shader_program.hpp"

#include <glad/gl.h>

#include <array>
#include <string>

#include "core/support/error.hpp"

namespace voxloupe {
namespace {

using ShaderLog = std::array<char, 1024>;

/// Returns what the compiler said.
std::string attach_shader(GLuint program, GLenum stage, std::string_view source) {
  const GLuint shader = glCreateShader(stage);
  const char* text = source.data();
  const auto length = GLint(source.size());
  glShaderSource(shader, 1, &text, &length);
  glCompileShader(shader);
  ShaderLog log{};
  glGetShaderInfoLog(shader, GLsizei(log.size()), nullptr, log.data());
  glAttachShader(program, shader);
  glDeleteShader(shader);  // it lasts as long as the program
  return log.data();
}

}  // namespace

ShaderProgram::ShaderProgram(std::string_view vertex_source, std::string_view fragment_source)
    : name_(glCreateProgram()) {
  const std::string vertex_log = attach_shader(name_, GL_VERTEX_SHADER, vertex_source);
  const std::string fragment_log = attach_shader(name_, GL_FRAGMENT_SHADER, fragment_source);
  glLinkProgram(name_);
  GLint linked = GL_FALSE;
  glGetProgramiv(name_, GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return;
  ShaderLog log{};
  glGetProgramInfoLog(name_, GLsizei(log.size()), nullptr, log.data());
  glDeleteProgram(name_);
  fail("OpenGL refused the window's shaders: {}{}{}", vertex_log, fragment_log, log.data());
}

ShaderProgram::~ShaderProgram() { glDeleteProgram(name_); }

void ShaderProgram::use() const { glUseProgram(name_); }

void ShaderProgram::set(const char* uniform, int value) const {
  glUniform1i(glGetUniformLocation(name_, uniform), value);
}

void ShaderProgram::set(const char* uniform, glm::vec2 value) const {
  glUniform2f(glGetUniformLocation(name_, uniform), value.x, value.y);
}

void ShaderProgram::set(const char* uniform, glm::vec4 value) const {
  glUniform4f(glGetUniformLocation(name_, uniform), value.x, value.y, value.z, value.w);
}

}  // namespace voxloupe
