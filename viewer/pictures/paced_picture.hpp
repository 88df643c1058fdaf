#pragma once

#include "viewer/pictures/passes.hpp"
#include "viewer/state/frame_pacer.hpp"

namespace voxloupe {

/// The budget of the device that an engine draws on.
FrameBudget budget_of(const Engine& engine);

/// Draws one request after another in the steps that a FramePacer chooses, and times them for it.
class PacedPicture {
 public:
  PacedPicture(Engine& engine, FrameBudget budget) : engine_(engine), pacer_(budget) {}

  /// Also needed after either of the other two has thrown.
  void start(const PictureRequest& request);
  /// Begins the same picture again, since more of its voxels have come. Once it has been drawn at full size, it stays
  /// so.
  void start_again();
  /// Chooses the next step, and returns the size of the target that it needs.
  glm::ivec2 plan(double milliseconds, const std::stop_token& stop = {});
  /// Draws that step and waits for it. Returns whether `target` now holds a frame.
  bool draw(Target target, const std::stop_token& stop = {});

  const FramePacer& pacer() const { return pacer_; }
  /// For each pixel, at full size so far.
  int samples() const { return picture_samples(request_, film_.passes); }
  /// Of the latest frame.
  const std::optional<DifferenceFigures>& difference() const { return difference_; }
  const Detail& detail() const { return detail_; }

 private:
  Engine& engine_;
  FramePacer pacer_;
  PictureRequest request_;
  FramePacer::Step step_{};
  int effort_ = 1;  // the samples of its pass. The pacer's times are for one.
  Film film_;
  std::optional<DifferenceFigures> difference_;
  Detail detail_;
  bool prepared_ = false;
  bool full_size_ = false;  // a frame has had all the pixels
};

}  // namespace voxloupe
