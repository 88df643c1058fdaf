#pragma once

#include "viewer/control/controller.hpp"
#include "viewer/pictures/painter.hpp"
#include "viewer/pictures/voxel_loader.hpp"

namespace voxloupe::script {

/// The slice or the 3D picture of a view in a notebook. It is drawn as a pane of the window is, but only while a frame
/// is asked for, so a link that is slow gets fewer frames, and each is of the latest view.
class NotebookPane {
 public:
  struct Frame {
    Painter::Frame picture;
    View view;            // that it shows, as `framed` gives it
    std::string caption;  // what it lacks, or why it could not be drawn
  };

  /// What a drag does to the view for a motion of the pointer, in the pane's pixels.
  using Drag = std::function<void(View&, glm::dvec2)>;

  NotebookPane(Controller& controller, bool shows_3d)
      : in_3d(shows_3d), controller_(controller), loader_(controller.executor()) {}

  const bool in_3d;
  glm::ivec2 size{1};
  double scale = 1;  // its pixels for each of the page's
  Drag drag;

  /// The view, framed for this pane.
  View framed() const;
  /// Changes the view as this pane shows it.
  void edit(const std::function<void(View&)>& change);

  /// Returns a frame that has been finished, or else starts to draw what is due. It does not wait.
  std::optional<Frame> advance();
  /// Whether the latest frame was the best of the latest view.
  bool is_finished() const;
  /// Has the next frame drawn even if nothing has changed.
  void redraw() { painter_.reset(); }

 private:
  Frame take_frame();

  Controller& controller_;
  std::shared_ptr<Engine> engine_;  // the painter's
  std::optional<Painter> painter_;
  VoxelLoader loader_;
  View drawn_;  // by the painter's latest task
  PicturePlan plan_;
  Detail detail_;
};

}  // namespace voxloupe::script
