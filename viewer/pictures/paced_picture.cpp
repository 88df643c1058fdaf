#include "viewer/pictures/paced_picture.hpp"

#include "core/support/clock.hpp"

namespace voxloupe {

FrameBudget budget_of(const Engine& engine) {
  return engine.backend().kind() == BackendChoice::Cuda ? kGpuBudget : kCpuBudget;
}

void PacedPicture::start(const PictureRequest& request) {
  request_ = request;
  pacer_.start(picture_size(request), picture_passes(request));
  film_.restart();
  prepared_ = full_size_ = false;
}

void PacedPicture::start_again() {
  pacer_.start(picture_size(request_), picture_passes(request_), full_size_);
  film_.restart();
  prepared_ = false;
}

glm::ivec2 PacedPicture::plan(double milliseconds, const std::stop_token& stop) {
  if (!std::exchange(prepared_, true)) {
    // Uploads and tables take as long for a coarse frame as for a fine one, so they are kept out of the pacer's times.
    // Where they alone use up the budget, a coarser frame would be uglier and hardly sooner.
    const auto start = Clock::now();
    prepare_picture(engine_, request_, stop);
    milliseconds = std::max(milliseconds - milliseconds_since(start), milliseconds / 2);
  }
  effort_ = picture_samples(request_, film_.passes + 1) - samples();
  step_ = pacer_.plan(milliseconds / effort_);
  return step_.size;
}

bool PacedPicture::draw(Target target, const std::stop_token& stop) {
  const auto start = Clock::now();
  const Drawn drawn =
      draw_rows(engine_, step_.coarse ? coarsened(request_, step_.size) : request_, step_.rows, film_, target, stop);
  engine_.backend().finish();  // so that a kernel's fault is blamed on its own frame
  pacer_.record(milliseconds_since(start) / effort_, drawn.completed);
  if (step_.coarse) film_.restart();
  if (film_.converged) pacer_.finish();
  if (!drawn.completed) return false;
  difference_ = drawn.difference;
  detail_ = drawn.detail;
  full_size_ |= !step_.coarse;
  return true;
}

}  // namespace voxloupe
