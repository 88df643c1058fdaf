#pragma once

#include "core/support/executor.hpp"
#include "viewer/pictures/picture_plan.hpp"

namespace voxloupe {

/// Brings in the levels that pictures await while they show a draft. It loads one picture's at a time, since each may
/// take all the memory that there is. Only its owner's thread calls these functions.
class LevelLoader {
 public:
  struct Picture {
    const PictureRequest& request;
    const PicturePlan& plan;
  };

  explicit LevelLoader(Executor& executor) : executor_(executor) {}

  /// Works on what these pictures await, and gives up the rest. Returns whether a load has ended, and so their plans
  /// are out of date.
  bool update(const std::shared_ptr<Engine>& engine, const std::vector<Picture>& pictures);

  bool is_loading() const { return bool(task_); }
  /// Whether the plan's levels are on their way.
  bool is_coming(const PicturePlan& plan) const { return !plan.awaited.empty() && !failure_of(plan); }
  /// What a picture of the plan shows, for the user; empty where that is all the voxels.
  std::string caption(const PicturePlan& plan) const;

 private:
  const std::string* failure_of(const PicturePlan& plan) const;

  Executor& executor_;
  std::vector<TextureKey> loading_;
  Task<bool> task_;
  std::vector<std::pair<std::vector<TextureKey>, std::string>> failures_;  // are not tried again while they are awaited
};

}  // namespace voxloupe
