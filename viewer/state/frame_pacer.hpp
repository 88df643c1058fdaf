#pragma once

#include <chrono>
#include <optional>

#include "core/support/host_device.hpp"

namespace voxloupe {

/// What a device is given for one frame of a drag.
struct FrameBudget {
  double milliseconds;  // for drawing, which leaves a little of the frame for the rest of the window
  double first_pixels;  // that it is taken to draw in that time, until it has been measured
};

constexpr FrameBudget kGpuBudget{14, 500'000};
constexpr FrameBudget kCpuBudget{45, 40'000};

/// With no new request for so long, a view is taken to rest, and its picture is refined.
constexpr std::chrono::milliseconds kDragPause{70};

/// Divides the drawing of a pane's pictures into steps that each fit a time budget, by what earlier steps took. The
/// first step is a whole frame, as coarse as it must be. The passes at full size follow, in bands of rows.
class FramePacer {
 public:
  struct Step {
    glm::ivec2 size;
    bool coarse;  // the frame is only a stand-in, and is not one of the picture's passes
    int rows;     // the most to draw
  };

  explicit FramePacer(FrameBudget budget) : pixel_milliseconds_(budget.milliseconds / budget.first_pixels) {}

  /// Begins a new picture, and keeps what has been measured. One that is `shown` already needs no stand-in.
  void start(glm::ivec2 size, int passes, bool shown = false);
  /// Chooses the next step of an unfinished picture.
  Step plan(double milliseconds);
  /// Takes the time of the step that was planned last, and whether it completed its frame.
  void record(double milliseconds, bool completed);
  /// The picture needs no more passes.
  void finish() { passes_ = passes_done_; }

  /// Whether the picture has had its first frame.
  bool shown() const { return shown_; }
  bool finished() const { return passes_done_ == passes_; }
  double fraction_done() const { return double(passes_done_) / passes_; }
  /// Of the latest pass at full size, with all its bands; 0 before the first.
  double pass_milliseconds() const { return pass_milliseconds_; }

 private:
  glm::ivec2 first_frame_size(double milliseconds);

  // What lasts from picture to picture.
  double pixel_milliseconds_;            // the estimate
  std::optional<double> last_measured_;  // for each pixel, in the latest frame that took one step
  double scale_ = 1;                     // of the latest first frame's sides
  double pass_milliseconds_ = 0;

  glm::ivec2 size_{1};
  int passes_ = 0;
  int passes_done_ = 0;
  bool shown_ = false;
  Step step_{};
  int frame_steps_ = 0;  // so far, of the frame that is being drawn
  double frame_milliseconds_ = 0;
};

}  // namespace voxloupe
