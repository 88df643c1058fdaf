#pragma once

#include "core/engine/engine.hpp"
#include "core/support/clock.hpp"
#include "viewer/state/frame_pacer.hpp"
#include "viewer/state/pictures.hpp"
#include "viewer/window/screen_texture.hpp"

namespace voxloupe {

/// Keeps one pane's texture up to date with its request.
class Painter {
 public:
  struct Status {
    bool finished = false;                        // the texture holds the last pass of the latest request
    bool call_again = false;                      // more is drawn only if `update` is called again
    double milliseconds = 0;                      // of the latest full-size pass
    std::optional<DifferenceFigures> difference;  // of what the texture holds
  };

  virtual ~Painter() = default;

  /// Starts again if the request has changed, and otherwise refines or does nothing. Each step of drawing is sized
  /// to take `milliseconds`. Throws what drawing threw.
  virtual Status update(const PictureRequest& request, double milliseconds, ScreenTexture& texture) = 0;
};

/// CUDA draws into a mapped pixel buffer, on the UI thread, one step for each update.
std::unique_ptr<Painter> make_mapped_painter(std::shared_ptr<Engine> engine);

/// Either back end draws into host memory, on a thread of its own, which calls `wake` when there is more to show.
std::unique_ptr<Painter> make_host_painter(std::shared_ptr<Engine> engine, FrameBudget budget, void (*wake)());

}  // namespace voxloupe
