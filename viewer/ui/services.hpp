#pragma once

#include "viewer/state/layers.hpp"
#include "viewer/state/sheet.hpp"
#include "viewer/ui/field_services.hpp"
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
  std::string level;        // where 3D does not show all voxels, what it shows
  bool reduced = false;     // so that cropping would show more
  bool paged = false;       // slices are read as they are needed, and sampled on the CPU

  bool operator==(const RenderStatus&) const = default;
};

/// What the UI asks of the window: all that needs files, the engine or OpenGL.
class Services {
 public:
  virtual ~Services() = default;

  /// Loads in the background. Unless they are all overlays, the first file replaces the view.
  virtual void open(std::vector<FileRequest> files, bool as_overlays) = 0;
  /// The latest first.
  virtual std::vector<FileRequest> recent_files() const = 0;
  /// Throws Error where it cannot be written.
  virtual void save_view(const std::filesystem::path& path) = 0;
  /// Draws and writes them in the background.
  virtual void export_pictures(std::vector<Sheet> sheets) = 0;
  /// A command line that draws a picture of the view into `output`. Throws Error where there is none.
  virtual std::string command_for(const PictureRequest& request, const std::string& output) const = 0;

  /// Adds the latest picture called `name`, and the strokes in it, to a draw list, and has it redrawn if the request
  /// has changed. Returns why it cannot be drawn, or nothing. A picture lasts as long as it is asked for in every
  /// frame.
  virtual std::string draw_picture(const std::string& name, const PictureRequest& request, const Strokes& strokes,
                                   ImDrawList& list, const Rect& area) = 0;

  virtual FieldServices& fields() = 0;
  virtual const RenderStatus& render_status() const = 0;
  virtual std::string opengl() const = 0;
  virtual void quit() = 0;
};

}  // namespace voxloupe
