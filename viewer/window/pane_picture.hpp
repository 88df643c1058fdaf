#pragma once

#include "viewer/pictures/painter.hpp"
#include "viewer/window/screen_texture.hpp"

namespace voxloupe {

/// Takes a painter's frames to a pane's OpenGL texture, through a mapped pixel buffer or through host memory.
class PanePicture {
 public:
  /// `texture` shows until the first frame.
  PanePicture(Executor& executor, std::shared_ptr<Engine> engine, bool mapped,
              std::shared_ptr<ScreenTexture> texture = std::make_shared<ScreenTexture>())
      : executor_(executor),
        texture_(std::move(texture)),
        gpu_(mapped ? engine->backend().gpu() : nullptr),
        painter_(executor, std::move(engine)) {}
  /// Waits for a frame that is being drawn into the pixel buffer. To avoid that, stop the painter and let it end.
  ~PanePicture();

  /// Shows the frame that is done, if any, and starts the next. Throws InteropError where the buffer cannot be shared.
  void advance();

  Painter& painter() { return painter_; }
  const std::shared_ptr<ScreenTexture>& texture() const { return texture_; }
  /// The latest, without its pixels.
  const Painter::Frame& frame() const { return frame_; }
  int frame_count() const { return frame_count_; }
  /// Why the request cannot be drawn; empty where it can.
  const std::string& failure() const { return failure_; }

 private:
  void show_frame();
  void start_frame();

  Executor& executor_;
  std::shared_ptr<ScreenTexture> texture_;
  std::unique_ptr<PixelBuffer> buffer_;
  const Gpu* gpu_;  // that the buffer is mapped on; null for host memory
  Painter painter_;
  Painter::Frame frame_;
  int frame_count_ = 0;
  std::string failure_;
};

}  // namespace voxloupe
