#pragma once

#include "core/scene/detail.hpp"
#include "core/support/executor.hpp"
#include "viewer/pictures/picture_plan.hpp"

namespace voxloupe {

/// Draws one pane's requests on the executor, a frame at a time. Only its owner's thread calls these functions, and
/// none of them waits.
///
/// A request's first frame is finished even if another request has come, so that a drag shows motion. The frames that
/// refine it begin after a pause, and give way at once.
class Painter {
 public:
  struct Frame {
    glm::ivec2 size{0};  // zero where nothing new was drawn
    // These two are empty where memory was lent.
    std::vector<std::uint32_t> pixels;
    std::vector<float> depths;
    bool finished = false;    // it is the last of its request, until more voxels have been loaded
    double milliseconds = 0;  // of the latest full-size pass
    int paths = 0;            // for each pixel, of a traced picture that is still converging
    std::optional<DifferenceFigures> difference;
    PicturePlan plan;
    Detail detail;
  };

  /// Gives device memory for a frame of the request's size. It is called on the thread that draws.
  using LentMemory = std::function<Target()>;

  Painter(Executor& executor, std::shared_ptr<Engine> engine);
  Painter(const Painter&) = delete;
  ~Painter();

  void want(const PictureRequest& request);
  /// Has the request planned again, and drawn if that changes how or if it lacked voxels.
  void replan() { replans_ = true; }
  /// Whether its frame has a layer that `request` has not. That may be waiting for a file that nobody wants any more,
  /// so the request is better given to a new painter.
  bool draws_closed_layer(const PictureRequest& request) const;
  /// Stops the frame that is being drawn, if any, and starts no more until the next `want`.
  void stop();

  /// Whether `start` has something to draw.
  bool is_due() const { return wanted_ && !task_ && (!begun_ || !finished_ || replans_); }
  /// Without lent memory, the frame comes in host memory.
  void start(LentMemory lent = {});
  /// From `start` until `take`. Lent memory must last as long.
  bool is_drawing() const { return bool(task_); }
  bool is_done() const { return task_.done(); }
  /// Nothing for a frame that has given way. Throws what drawing threw, and then does not try that request again.
  std::optional<Frame> take();

  /// The latest that was wanted. There must be one.
  const PictureRequest& request() const { return *wanted_; }
  /// Whether the latest frame was the last of the latest request.
  bool is_finished() const { return !task_ && !is_due(); }
  /// Whether the latest request has yet to have its first frame.
  bool is_behind() const { return wanted_ && (!begun_ || (task_ && !refines_)); }
  /// How long the latest first frame took.
  Clock::duration latency() const { return latency_; }

 private:
  class Worker;

  Executor& executor_;
  std::shared_ptr<Worker> worker_;  // the task's, while there is one
  std::shared_ptr<const PictureRequest> wanted_;
  Task<Frame> task_;
  bool begun_ = false;  // a task has had `wanted_`
  bool finished_ = false;
  bool replans_ = false;
  bool refines_ = false;  // the task's frame is not the first of its request
  Clock::time_point begun_at_;
  Clock::duration latency_{};
};

}  // namespace voxloupe
