#pragma once

#include <deque>

#include "viewer/state/strokes.hpp"
#include "viewer/ui/rect.hpp"
#include "viewer/window/screen_texture.hpp"
#include "viewer/window/shader_program.hpp"

namespace voxloupe {

/// Shows the panes' frames and their strokes with the programs of shaders/. It needs a current OpenGL context.
class Presenter {
 public:
  Presenter();
  Presenter(const Presenter&) = delete;
  ~Presenter();

  /// Has the frame drawn in `pane` when ImGui draws the list, with whatever the texture holds by then.
  void add(ImDrawList& list, const Rect& pane, const ScreenTexture& texture, const Strokes& strokes);
  /// Bytes that differ wherever what has been added would look different.
  std::string contents() const;
  /// Call it after OpenGL has drawn. Until then, the textures must last.
  void end_frame() { entries_.clear(); }

 private:
  struct Entry {
    const Presenter& presenter;
    Rect pane;
    const ScreenTexture& texture;
    Strokes strokes;
  };

  void draw(const Entry& entry, const ImVec4& clip) const;

  ShaderProgram frame_program_;
  ShaderProgram stroke_program_;
  unsigned frame_array_ = 0;  // vertex array objects
  unsigned stroke_array_ = 0;
  unsigned stroke_buffer_ = 0;
  std::deque<Entry> entries_;  // the draw lists point at them
};

}  // namespace voxloupe
