#pragma once

#include "viewer/state/pictures.hpp"
#include "viewer/state/strokes.hpp"
#include "viewer/ui/rect.hpp"

namespace voxloupe {

struct RenderStatus {
  std::string path;  // empty while the back end starts
  std::string reason;
  std::string device;
  bool degraded = false;    // frames take a slower way than the mapped buffer
  bool drawn = false;       // every pane has a picture, if only a coarse one
  bool finished = false;    // no picture has more passes to come
  double milliseconds = 0;  // for one pass of all the pictures
  bool paged = false;       // slices are read as they are needed
  int frames_3d = 0;        // that have been shown, for benchmarks
  glm::ivec2 size_3d{0};    // of the latest

  bool operator==(const RenderStatus&) const = default;
};

/// How a picture falls short of its volumes' voxels.
struct PictureNote {
  std::string level;  // what it shows in their place, and what is still loading
  std::string failure;
  std::vector<glm::dmat4> damaged;  // as in Detail

  bool operator==(const PictureNote&) const = default;
};

/// What the UI asks of the window, and not of the controller: all that needs OpenGL or GLFW.
class Services {
 public:
  virtual ~Services() = default;

  /// Adds the latest picture called `name`, and the strokes in it, to a draw list, and has it redrawn if the request
  /// has changed. Returns why it cannot be drawn, or nothing. A picture lasts as long as it is asked for in every
  /// frame.
  virtual std::string draw_picture(const std::string& name, const PictureRequest& request, const Strokes& strokes,
                                   ImDrawList& list, const Rect& area) = 0;
  /// Of the latest frame of the picture that has this name.
  virtual PictureNote picture_note(const std::string& name) const = 0;
  /// Of the latest picture called `name`, if it is a difference.
  virtual std::optional<DifferenceFigures> difference(const std::string& name) const = 0;

  virtual const RenderStatus& render_status() const = 0;
  virtual std::string opengl() const = 0;
  /// Ends the program at once. To ask first, see leave_dialogs.hpp.
  virtual void close_window() = 0;
};

}  // namespace voxloupe
