#include "viewer/window/presenter.hpp"

#include <glad/gl.h>

#include <cstddef>

#include "viewer/ui/embed.hpp"
#include "viewer/window/append_bytes.hpp"

VOXLOUPE_EMBED(voxloupe_frame_vert, VOXLOUPE_SHADERS "/frame.vert");
VOXLOUPE_EMBED(voxloupe_frame_frag, VOXLOUPE_SHADERS "/frame.frag");
VOXLOUPE_EMBED(voxloupe_stroke_vert, VOXLOUPE_SHADERS "/stroke.vert");
VOXLOUPE_EMBED(voxloupe_stroke_frag, VOXLOUPE_SHADERS "/stroke.frag");

namespace voxloupe {
namespace {

constexpr int kColorUnit = 0;
constexpr int kDepthUnit = 1;

/// The corner and the size of a frame in its pane. A frame from before a resize keeps its proportions. A coarse one
/// differs from the pane's only by rounding.
glm::vec4 frame_area(const Rect& pane, glm::dvec2 frame_size) {
  const glm::dvec2 ratio = pane.size / frame_size;
  const bool alike = std::abs(frame_size.x * ratio.y - pane.size.x) < ratio.x * (1 + pane.size.x / pane.size.y);
  const glm::dvec2 size = alike ? pane.size : frame_size * std::min(ratio.x, ratio.y);
  return {pane.center() - size / 2.0, size};
}

void declare_stroke_member(GLuint location, GLint components, GLenum type, std::size_t offset) {
  glEnableVertexAttribArray(location);
  glVertexAttribPointer(location, components, type, type == GL_UNSIGNED_BYTE, sizeof(Stroke),
                        reinterpret_cast<const void*>(offset));
  glVertexAttribDivisor(location, 1);
}

}  // namespace

Presenter::Presenter()
    : frame_program_({voxloupe_frame_vert, std::size_t(voxloupe_frame_vert_size)},
                     {voxloupe_frame_frag, std::size_t(voxloupe_frame_frag_size)}),
      stroke_program_({voxloupe_stroke_vert, std::size_t(voxloupe_stroke_vert_size)},
                      {voxloupe_stroke_frag, std::size_t(voxloupe_stroke_frag_size)}) {
  glGenVertexArrays(1, &frame_array_);
  glGenVertexArrays(1, &stroke_array_);
  glGenBuffers(1, &stroke_buffer_);
  glBindVertexArray(stroke_array_);
  glBindBuffer(GL_ARRAY_BUFFER, stroke_buffer_);
  declare_stroke_member(0, 3, GL_FLOAT, offsetof(Stroke, from));
  declare_stroke_member(1, 3, GL_FLOAT, offsetof(Stroke, to));
  declare_stroke_member(2, 1, GL_FLOAT, offsetof(Stroke, radius));
  declare_stroke_member(3, 4, GL_UNSIGNED_BYTE, offsetof(Stroke, color));
  glBindVertexArray(0);
}

Presenter::~Presenter() {
  glDeleteBuffers(1, &stroke_buffer_);
  glDeleteVertexArrays(1, &stroke_array_);
  glDeleteVertexArrays(1, &frame_array_);
}

void Presenter::add(ImDrawList& list, const Rect& pane, const ScreenTexture& texture, const Strokes& strokes) {
  entries_.push_back({*this, pane, texture, strokes});
  const auto callback = [](const ImDrawList*, const ImDrawCmd* command) {
    const auto& entry = *static_cast<const Entry*>(command->UserCallbackData);
    entry.presenter.draw(entry, command->ClipRect);
  };
  list.AddCallback(callback, &entries_.back());
  list.AddCallback(ImDrawCallback_ResetRenderState, nullptr);
  // ImGui cannot dim behind a dialog whose last command is a callback, so a triangle of no size follows.
  list.PrimReserve(3, 3);
  for (int corner = 0; corner < 3; ++corner) list.PrimVtx({}, {}, 0);
}

std::string Presenter::contents() const {
  std::string all;
  for (const Entry& entry : entries_) {
    append_bytes(all, entry.pane, entry.texture.upload_number(), entry.strokes.orthographic());
    append_bytes(all, entry.strokes.all());
  }
  return all;
}

void Presenter::draw(const Entry& entry, const ImVec4& clip) const {
  if (clip.z <= clip.x || clip.w <= clip.y) return;
  const glm::vec2 window_size = from_imgui(ImGui::GetIO().DisplaySize);
  const glm::vec4 area = frame_area(entry.pane, entry.texture.size());
  glScissor(int(clip.x), int(window_size.y - clip.w), int(clip.z - clip.x), int(clip.w - clip.y));
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glActiveTexture(GL_TEXTURE0 + kDepthUnit);
  glBindTexture(GL_TEXTURE_2D, entry.texture.depths());
  glActiveTexture(GL_TEXTURE0 + kColorUnit);  // last, since ImGui draws with the unit that is active
  glBindTexture(GL_TEXTURE_2D, entry.texture.colors());
  const auto use = [&](const ShaderProgram& program) {
    program.use();
    program.set("window_size", window_size);
    program.set("frame_area", area);
    program.set("colors", kColorUnit);
  };

  use(frame_program_);
  glBindVertexArray(frame_array_);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);

  const std::span<const Stroke> strokes = entry.strokes.all();
  if (strokes.empty()) return;
  use(stroke_program_);
  stroke_program_.set("pane_origin", glm::vec2(entry.pane.origin));
  stroke_program_.set("depths", kDepthUnit);
  stroke_program_.set("has_depths", int(entry.texture.has_depths()));
  stroke_program_.set("orthographic", int(entry.strokes.orthographic()));
  glBindVertexArray(stroke_array_);
  glBindBuffer(GL_ARRAY_BUFFER, stroke_buffer_);
  glBufferData(GL_ARRAY_BUFFER, GLsizeiptr(strokes.size_bytes()), strokes.data(), GL_STREAM_DRAW);
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, GLsizei(strokes.size()));
}

}  // namespace voxloupe
