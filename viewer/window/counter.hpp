#pragma once

#include "viewer/ui/ui.hpp"

namespace voxloupe {

/// A large volume opens with estimated statistics. This counts all its values in a job, one layer at a time.
class Counter {
 public:
  explicit Counter(Ui& ui) : ui_(ui) {}

  /// Call it between frames, after the jobs' outcomes have been applied.
  void update();

 private:
  Jobs::Work work(const OpenedLayer& opened);

  Ui& ui_;
  Jobs::Id job_ = 0;
  std::vector<std::weak_ptr<const LayerDetails>> begun_;  // the job's is last; one that was cancelled stays estimated
};

}  // namespace voxloupe
