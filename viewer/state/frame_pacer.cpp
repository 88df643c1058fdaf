#include "viewer/state/frame_pacer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace voxloupe {
namespace {

// A frame whose size changed all the time would shimmer. So a size is chosen to take kAim of the budget, and is kept
// while it takes from kLeastUse to all of it.
constexpr double kAim = 0.75;
constexpr double kLeastUse = 0.5;

// Less than these shows nothing of use, and takes hardly less time: a launch lasts as long as its longest ray.
constexpr double kFewestPixels = 64 * 64;
constexpr int kFewestRows = 8;

/// One slow frame may be the system's doing, so it raises the estimate by at most this factor. A second is believed.
constexpr double kLargestRise = 4;

double pixel_count(glm::ivec2 size) { return double(size.x) * size.y; }

}  // namespace

void FramePacer::start(glm::ivec2 size, int passes, bool shown) {
  size_ = size;
  passes_ = passes;
  passes_done_ = frame_steps_ = 0;
  frame_milliseconds_ = 0;
  shown_ = shown;
}

glm::ivec2 FramePacer::first_frame_size(double milliseconds) {
  const double affordable = milliseconds / (pixel_milliseconds_ * pixel_count(size_));  // as a share of the pixels
  const double use = scale_ * scale_ / affordable;
  if (affordable >= 1) {
    scale_ = 1;
  } else if (use > 1 || use < kLeastUse) {
    scale_ = std::min(std::sqrt(std::max(kAim * affordable, kFewestPixels / pixel_count(size_))), 1.0);
  }
  return glm::max(glm::round(glm::dvec2(size_) * scale_), 1.0);
}

FramePacer::Step FramePacer::plan(double milliseconds) {
  if (!shown_) {
    const glm::ivec2 size = first_frame_size(milliseconds);
    return step_ = {size, size != size_, size.y};
  }
  const double affordable = milliseconds / (pixel_milliseconds_ * size_.x);  // in rows
  if (affordable >= size_.y) return step_ = {size_, false, size_.y};
  // The estimate is a mean over the picture, whose middle rows usually take about twice that.
  return step_ = {size_, false, std::max(int(affordable / 2), kFewestRows)};
}

void FramePacer::record(double milliseconds, bool completed) {
  frame_milliseconds_ += milliseconds;
  ++frame_steps_;
  if (!completed) return;
  const double total = std::exchange(frame_milliseconds_, 0);
  const double measured = total / pixel_count(step_.size);
  if (std::exchange(frame_steps_, 0) == 1) {
    pixel_milliseconds_ = std::min(measured, kLargestRise * last_measured_.value_or(measured));
    last_measured_ = measured;
  } else {
    // Each band has a cost of its own. Were that counted against the pixels, the bands would get ever thinner.
    pixel_milliseconds_ = std::min(measured, pixel_milliseconds_);
  }
  shown_ = true;
  if (step_.coarse) return;
  ++passes_done_;
  pass_milliseconds_ = total;
}

}  // namespace voxloupe
