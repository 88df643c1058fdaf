#pragma once

#include <future>
#include <map>
#include <optional>

#include "viewer/ui/services.hpp"
#include "viewer/window/frame_path.hpp"
#include "viewer/window/painter.hpp"

namespace voxloupe {

struct StartedEngine {
  ChosenBackend chosen;
  std::shared_ptr<Engine> engine;
};

/// The engine, the path that frames take, and each pane's picture. It belongs to the UI thread.
class Renderer {
 public:
  /// CUDA starts on another thread. `wake` is called, from any thread, when there is more to show.
  Renderer(std::shared_future<StartedEngine> engine, void (*wake)()) : engine_(std::move(engine)), wake_(wake) {}

  /// For jobs, which may wait for it.
  std::shared_future<StartedEngine> engine() const { return engine_; }

  /// Chooses the path once the back end has started. Throws Error where the one that was asked for cannot.
  void begin_frame();
  /// See Services::draw_picture.
  std::string draw(const std::string& name, const PictureRequest& request, ImDrawList& list, const Rect& area);
  /// See FieldServices::difference.
  std::optional<DifferenceFigures> difference(const std::string& name) const;
  /// Drops the pictures that this frame did not show. Call it after OpenGL has drawn.
  void end_frame();

  /// As of the last whole frame.
  const RenderStatus& status() const { return status_; }
  bool started() const { return path_.has_value(); }
  bool wants_frame() const { return wants_frame_; }

 private:
  struct Picture {
    ScreenTexture texture;
    std::unique_ptr<Painter> painter;
    Painter::Status status;
    std::optional<PictureRequest> failed;  // is not tried again
    std::string failure;
    bool shown = false;
  };

  void update(Picture& picture, const PictureRequest& request);
  bool fall_back(const std::exception& error);

  std::shared_future<StartedEngine> engine_;
  void (*wake_)();
  std::optional<ChosenPath> path_;
  std::map<std::string, Picture> pictures_;
  RenderStatus status_;
  bool wants_frame_ = false;
};

/// Returns at once.
std::shared_future<StartedEngine> start_engine(const BackendOptions& options);

}  // namespace voxloupe
