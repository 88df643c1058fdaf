#include <optional>
#include <utility>

#include "viewer/window/paced_picture.hpp"
#include "viewer/window/painter.hpp"
#include "viewer/window/pixel_buffer.hpp"

namespace voxloupe {
namespace {

class MappedPainter final : public Painter {
 public:
  explicit MappedPainter(std::shared_ptr<Engine> engine)
      : engine_(std::move(engine)), picture_(*engine_, budget_of(*engine_)) {}

  Status update(const PictureRequest& request, double milliseconds, ScreenTexture& texture) override {
    const FramePacer& pacer = picture_.pacer();
    try {
      if (request != request_) {
        request_ = request;
        picture_.start(request);
        draw_step(request, milliseconds, texture);
        rests_at_ = Clock::now() + kDragPause;
      } else if (!pacer.finished() && Clock::now() >= rests_at_) {
        draw_step(request, milliseconds, texture);
      }
    } catch (...) {
      request_.reset();  // a step that throws spoils the film
      throw;
    }
    return {.finished = pacer.finished(),
            .call_again = !pacer.finished(),
            .milliseconds = pacer.pass_milliseconds(),
            .difference = picture_.difference()};
  }

 private:
  void draw_step(const PictureRequest& request, double milliseconds, ScreenTexture& texture) {
    // Registering takes milliseconds, so the buffer has room for a pane that is being dragged larger.
    const std::size_t pixels = voxel_count({picture_size(request), 1});
    if (!buffer_ || buffer_->pixels() < pixels || buffer_->has_depths() != gives_depths(request)) {
      buffer_.emplace(pixels + pixels / 2, gives_depths(request));
    }
    const glm::ivec2 size = picture_.plan(milliseconds);
    bool completed = false;
    buffer_->fill(engine_->backend().stream(), [&](Target target) { completed = picture_.draw(target); });
    if (completed) texture.upload(size, *buffer_);
  }

  std::shared_ptr<Engine> engine_;
  PacedPicture picture_;
  std::optional<PixelBuffer> buffer_;
  std::optional<PictureRequest> request_;
  Clock::time_point rests_at_;
};

}  // namespace

std::unique_ptr<Painter> make_mapped_painter(std::shared_ptr<Engine> engine) {
  return std::make_unique<MappedPainter>(std::move(engine));
}

}  // namespace voxloupe
