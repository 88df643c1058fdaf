#pragma once

#include <future>
#include <map>
#include <optional>

#include "viewer/ui/services.hpp"
#include "viewer/window/frame_path.hpp"
#include "viewer/window/painter.hpp"
#include "viewer/window/preparer.hpp"
#include "viewer/window/presenter.hpp"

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
  std::string draw(const std::string& name, const PictureRequest& request, const Strokes& strokes, ImDrawList& list,
                   const Rect& area);
  /// See FieldServices::difference.
  std::optional<DifferenceFigures> difference(const std::string& name) const;
  /// Drops the pictures that this frame did not show. Call it after OpenGL has drawn.
  void end_frame();

  struct LostGpu {
    std::shared_ptr<Backend> backend;
    std::string cause;
  };
  /// Tells once that the GPU has failed, and the CPU has taken over.
  std::optional<LostGpu> take_lost_gpu() { return std::exchange(lost_gpu_, std::nullopt); }

  /// As of the last whole frame.
  const RenderStatus& status() const { return status_; }
  bool started() const { return path_.has_value(); }
  bool wants_frame() const { return wants_frame_ || lost_gpu_; }
  /// Whether there is progress to show.
  bool preparing() const { return preparer_.busy(); }

 private:
  /// How a request is drawn for now.
  struct Plan {
    bool paged = false;
    bool draft = false;
    bool lasting = true;  // nothing finer is on its way
    std::string level;
    bool reduced = false;
  };

  struct Picture {
    ScreenTexture texture;
    std::unique_ptr<Painter> painter;
    bool mapped = false;  // the painter's kind
    Painter::Status status;
    double spent = 0;  // the milliseconds for which its latest update held up this thread
    Plan plan;
    std::optional<PictureRequest> failed;  // is not tried again
    std::string failure;
    bool shown = false;
  };

  void update(Picture& picture, const PictureRequest& request);
  double step_milliseconds(const Picture& picture, FrameBudget budget) const;
  Plan plan(const SliceRequest& request);
  Plan plan(const RenderRequest& request);
  template <class Request>
  Plan plan(const DifferenceRequest<Request>& request);
  /// Goes on with the CPU if the GPU has failed.
  bool leave_failed_gpu();
  void restart_pictures();
  bool fall_back(const std::exception& error);

  std::shared_future<StartedEngine> engine_;
  void (*wake_)();
  std::optional<ChosenPath> path_;
  std::map<std::string, Picture> pictures_;
  Presenter presenter_;
  Preparer preparer_{wake_};
  std::optional<LostGpu> lost_gpu_;
  RenderStatus status_;
  bool wants_frame_ = false;
};

/// Returns at once.
std::shared_future<StartedEngine> start_engine(const BackendOptions& options);

}  // namespace voxloupe
