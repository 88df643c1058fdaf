#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "core/support/error.hpp"
#include "viewer/window/painter.hpp"
#include "viewer/window/passes.hpp"

namespace voxloupe {
namespace {

constexpr double kFirstFrameMilliseconds = 40;  // what a request's first frame is sized to take
constexpr double kMaxDivisor = 8;
constexpr std::chrono::milliseconds kDragPause{70};  // with no new request for so long, the view is taken to rest

/// A request's first frame is as coarse as it must be to come quickly, and always finishes, so that a drag shows
/// motion. A new request cancels the later frames.
class HostPainter final : public Painter {
 public:
  HostPainter(std::shared_ptr<Engine> engine, void (*wake)())
      : engine_(std::move(engine)), wake_(wake), thread_([this](const std::stop_token& quit) { work(quit); }) {}

  ~HostPainter() override {
    thread_.request_stop();
    const std::scoped_lock lock(mutex_);
    superseded_.request_stop();
  }

  Status update(const PictureRequest& request, ScreenTexture& texture) override {
    std::unique_lock lock(mutex_);
    if (request != wanted_) {
      wanted_ = request;
      std::exchange(superseded_, {}).request_stop();
      waiting_ = true;
      status_.finished = false;
      failure_ = nullptr;
      changed_.notify_one();
    }
    if (failure_) std::rethrow_exception(failure_);
    const std::optional<Frame> frame = std::exchange(ready_, std::nullopt);
    const Status status = status_;
    lock.unlock();
    if (frame) texture.upload(frame->size, frame->pixels);
    return status;
  }

 private:
  struct Frame {
    glm::ivec2 size;
    std::vector<std::uint32_t> pixels;
    double milliseconds;
    std::optional<DifferenceFigures> difference;
  };

  void work(const std::stop_token& quit) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, quit, [&] { return waiting_; }) && !quit.stop_requested()) {
      waiting_ = false;
      const PictureRequest request = *wanted_;
      const std::stop_token superseded = superseded_.get_token();
      lock.unlock();
      std::exception_ptr failure;
      try {
        paint(request, superseded, quit);
      } catch (const Cancelled&) {
        failure = nullptr;
      } catch (...) {
        failure = std::current_exception();
      }
      lock.lock();
      if (failure && !waiting_) {
        failure_ = failure;
        wake_();
      }
    }
  }

  void paint(const PictureRequest& request, const std::stop_token& superseded, const std::stop_token& quit) {
    const glm::dvec2 size = picture_size(request);
    const double divisor = std::sqrt(size.x * size.y * pixel_milliseconds_ / kFirstFrameMilliseconds);
    const bool coarse = divisor > 1.2;
    if (coarse) publish(draw(coarsened(request, std::min(divisor, kMaxDivisor)), 0, quit), false, false);

    const int passes = picture_passes(request);
    for (int pass = 0; pass < passes; ++pass) {
      if (pass == (coarse ? 0 : 1) && !rests(quit)) return;
      if ((coarse || pass > 0) && superseded.stop_requested()) return;
      publish(draw(request, pass, coarse || pass > 0 ? superseded : quit), true, pass + 1 == passes);
    }
  }

  bool rests(const std::stop_token& quit) {
    std::unique_lock lock(mutex_);
    return !changed_.wait_for(lock, quit, kDragPause, [&] { return waiting_; });
  }

  Frame draw(const PictureRequest& request, int pass, const std::stop_token& stop) {
    const glm::ivec2 size = picture_size(request);
    Frame frame{size, std::vector<std::uint32_t>(std::size_t(size.x) * size.y)};
    const auto start = Clock::now();
    frame.difference = draw_pass(*engine_, request, pass, refinement_, {frame.pixels.data()}, stop);
    frame.milliseconds = milliseconds_since(start);
    // One frame that also refreshed a cache says little about the next, so the estimate rises slowly.
    pixel_milliseconds_ = std::min(frame.milliseconds / double(frame.pixels.size()), 4 * pixel_milliseconds_);
    return frame;
  }

  void publish(Frame frame, bool full_size, bool last) {
    const std::scoped_lock lock(mutex_);
    if (full_size) status_.milliseconds = frame.milliseconds;
    status_.difference = frame.difference;
    status_.finished = last && !waiting_;
    ready_ = std::move(frame);
    wake_();
  }

  std::shared_ptr<Engine> engine_;
  void (*wake_)();

  // The painting thread's own.
  Film refinement_;
  double pixel_milliseconds_ = 1e-3;

  std::mutex mutex_;  // for all from here to the thread
  std::condition_variable_any changed_;
  std::optional<PictureRequest> wanted_;
  bool waiting_ = false;  // `wanted_` has not been started
  std::stop_source superseded_;
  std::optional<Frame> ready_;
  Status status_;
  std::exception_ptr failure_;

  std::jthread thread_;
};

}  // namespace

std::unique_ptr<Painter> make_host_painter(std::shared_ptr<Engine> engine, void (*wake)()) {
  return std::make_unique<HostPainter>(std::move(engine), wake);
}

}  // namespace voxloupe
