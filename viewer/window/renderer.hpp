#pragma once

#include <map>

#include "core/engine/shared_engine.hpp"
#include "viewer/pictures/voxel_loader.hpp"
#include "viewer/ui/services.hpp"
#include "viewer/window/frame_path.hpp"
#include "viewer/window/pane_picture.hpp"
#include "viewer/window/presenter.hpp"

namespace voxloupe {

/// The path that frames take, and each pane's picture. It belongs to the UI thread.
class Renderer {
 public:
  Renderer(Executor& executor, std::shared_ptr<const SharedEngine> engine)
      : executor_(executor), shared_engine_(std::move(engine)) {}

  /// Chooses the path once the engine has started. Returns whether another has taken its place.
  bool begin_frame();
  /// See Services::draw_picture.
  std::string draw(const std::string& name, const PictureRequest& request, const Strokes& strokes, ImDrawList& list,
                   const Rect& area);
  /// See Services::picture_note.
  PictureNote note(const std::string& name) const;
  /// See Services::difference.
  std::optional<DifferenceFigures> difference(const std::string& name) const;
  /// Lets frames that are about to be done into this frame of the window, so that a picture moves with the lines over
  /// it. That takes a few milliseconds at most, which the display's refresh would take anyway.
  void admit_quick_frames();
  std::string contents() const { return presenter_.contents(); }
  /// Drops the pictures that this frame did not show. Call it after OpenGL has drawn.
  void end_frame();

  /// As of the last whole frame.
  const RenderStatus& status() const { return status_; }
  bool wants_frame() const { return wants_frame_; }
  /// Whether there is progress to show.
  bool is_loading() const { return loader_.is_loading(); }

 private:
  struct Entry {
    std::unique_ptr<PanePicture> picture;
    bool shown = false;  // in this frame
    PictureNote note;
  };

  void advance(PanePicture& picture);
  void retire(Entry& entry);
  void load_voxels();
  RenderStatus gather_status();

  Executor& executor_;
  std::shared_ptr<const SharedEngine> shared_engine_;
  std::shared_ptr<Engine> engine_;  // null until it has started
  ChosenPath path_{};
  bool path_has_changed_ = false;
  std::map<std::string, Entry> pictures_;
  std::vector<std::unique_ptr<PanePicture>> retired_;  // whose last frames have yet to stop
  Presenter presenter_;
  VoxelLoader loader_{executor_};
  RenderStatus status_;
  bool wants_frame_ = false;
};

}  // namespace voxloupe
