#include <optional>
#include <utility>

#include "viewer/window/painter.hpp"
#include "viewer/window/passes.hpp"
#include "viewer/window/pixel_buffer.hpp"

namespace voxloupe {
namespace {

class MappedPainter final : public Painter {
 public:
  explicit MappedPainter(std::shared_ptr<Engine> engine) : engine_(std::move(engine)) {}

  Status update(const PictureRequest& request, ScreenTexture& texture) override {
    if (request != request_) {
      request_ = request;
      passes_ = 0;
    }
    const int wanted = picture_passes(request);
    if (passes_ < wanted) draw(request, texture);
    return {.finished = passes_ == wanted,
            .call_again = passes_ < wanted,
            .milliseconds = milliseconds_,
            .difference = difference_};
  }

 private:
  void draw(const PictureRequest& request, ScreenTexture& texture) {
    const glm::ivec2 size = picture_size(request);
    const std::size_t pixels = std::size_t(size.x) * size.y;
    // Registering takes milliseconds, so the buffer has room for a pane that is being dragged larger.
    if (!buffer_ || buffer_->pixels() < pixels) buffer_.emplace(pixels + pixels / 2);

    Backend& backend = engine_->backend();
    const int pass = std::exchange(passes_, 0);  // a pass that throws spoils the sums
    const auto start = Clock::now();
    buffer_->fill(backend.stream(),
                  [&](Target target) { difference_ = draw_pass(*engine_, request, pass, refinement_, target); });
    // OpenGL would wait by itself. Waiting here gives the time, and a kernel's fault is blamed on its own frame.
    backend.finish();
    milliseconds_ = milliseconds_since(start);
    texture.upload(size, buffer_->name());
    passes_ = pass + 1;
  }

  std::shared_ptr<Engine> engine_;
  std::optional<PixelBuffer> buffer_;
  std::optional<PictureRequest> request_;
  Film refinement_;
  int passes_ = 0;
  double milliseconds_ = 0;
  std::optional<DifferenceFigures> difference_;
};

}  // namespace

std::unique_ptr<Painter> make_mapped_painter(std::shared_ptr<Engine> engine) {
  return std::make_unique<MappedPainter>(std::move(engine));
}

}  // namespace voxloupe
