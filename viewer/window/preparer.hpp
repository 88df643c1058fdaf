#pragma once

#include <thread>

#include "core/engine/fit.hpp"

namespace voxloupe {

/// Brings in the levels of large volumes on a thread of its own, while the 3D panes show a draft. It works on what the
/// latest frame asked for, and gives up the rest. Only the UI thread calls these functions.
class Preparer {
 public:
  struct Status {
    bool ready = false;
    double fraction = 0;
    std::string failure;
  };

  /// `wake` is called, from any thread, when there is news.
  explicit Preparer(void (*wake)()) : wake_(wake) {}

  /// Call it in each frame that shows `request`; `fitted` is its fit_render.
  Status want(const std::shared_ptr<Engine>& engine, const RenderRequest& request, const FittedRender& fitted);
  void end_frame();
  void give_up();
  /// Whether more frames must follow, to show the work's progress or to start the next.
  bool busy() const { return work_ && !work_->done; }

 private:
  struct Work {
    std::vector<TextureKey> textures;
    bool wanted = true;
    std::atomic<double> fraction = 0;
    std::atomic<bool> done = false;
    std::string failure;  // the thread's own until `done`
    std::jthread thread;  // last, so that it is joined before the rest goes
  };

  void start(const std::shared_ptr<Engine>& engine, const RenderRequest& request, const FittedRender& fitted);

  void (*wake_)();
  std::unique_ptr<Work> work_;
};

}  // namespace voxloupe
