#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "core/support/error.hpp"
#include "viewer/window/paced_picture.hpp"
#include "viewer/window/painter.hpp"

namespace voxloupe {
namespace {

/// A request's first frame always finishes, so that a drag shows motion. A new request cancels the later frames.
class HostPainter final : public Painter {
 public:
  HostPainter(std::shared_ptr<Engine> engine, FrameBudget budget, void (*wake)())
      : engine_(std::move(engine)),
        wake_(wake),
        picture_(*engine_, budget),
        thread_([this](const std::stop_token& quit) { work(quit); }) {}

  ~HostPainter() override {
    thread_.request_stop();
    const std::scoped_lock lock(mutex_);
    superseded_.request_stop();
  }

  Status update(const PictureRequest& request, double milliseconds, ScreenTexture& texture) override {
    step_milliseconds_ = milliseconds;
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
    if (frame) texture.upload(frame->size, frame->pixels, frame->depths);
    return status;
  }

 private:
  struct Frame {
    glm::ivec2 size{0};
    std::vector<std::uint32_t> pixels;
    std::vector<float> depths;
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
    picture_.start(request);
    publish(draw_frame(gives_depths(request), quit));
    if (picture_.pacer().finished() || !rests(quit)) return;
    while (!picture_.pacer().finished()) publish(draw_frame(gives_depths(request), superseded));
  }

  bool rests(const std::stop_token& quit) {
    std::unique_lock lock(mutex_);
    return !changed_.wait_for(lock, quit, kDragPause, [&] { return waiting_; });
  }

  Frame draw_frame(bool with_depths, const std::stop_token& stop) {
    Frame frame;
    do {
      if (stop.stop_requested()) throw Cancelled();
      frame.size = picture_.plan(step_milliseconds_, stop);
      frame.pixels.resize(voxel_count({frame.size, 1}));
      if (with_depths) frame.depths.resize(frame.pixels.size());
    } while (
        !picture_.draw({.pixels = frame.pixels.data(), .depths = with_depths ? frame.depths.data() : nullptr}, stop));
    return frame;
  }

  void publish(Frame frame) {
    const std::scoped_lock lock(mutex_);
    status_.milliseconds = picture_.pacer().pass_milliseconds();
    status_.difference = picture_.difference();
    status_.finished = picture_.pacer().finished() && !waiting_;
    ready_ = std::move(frame);
    wake_();
  }

  std::shared_ptr<Engine> engine_;
  void (*wake_)();
  PacedPicture picture_;  // the painting thread's own
  std::atomic<double> step_milliseconds_ = 0;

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

std::unique_ptr<Painter> make_host_painter(std::shared_ptr<Engine> engine, FrameBudget budget, void (*wake)()) {
  return std::make_unique<HostPainter>(std::move(engine), budget, wake);
}

}  // namespace voxloupe
