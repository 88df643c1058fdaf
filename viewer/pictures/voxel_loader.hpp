#pragma once

#include "core/scene/detail.hpp"
#include "core/support/executor.hpp"
#include "viewer/pictures/picture_plan.hpp"

namespace voxloupe {

/// Brings in what the panes' pictures lack: the bricks that their rays have missed, and the whole textures for which
/// they show a draft. Only its owner's thread calls these functions.
class VoxelLoader {
 public:
  struct Picture {
    const PictureRequest& request;
    const PicturePlan& plan;
    const Detail& detail;
  };

  explicit VoxelLoader(Executor& executor) : executor_(executor) {}

  /// Works on what these pictures lack, and gives up the rest. Returns whether they are worth drawing again.
  bool update(const std::shared_ptr<Engine>& engine, const std::vector<Picture>& pictures);

  /// Whether there is progress to show.
  bool is_loading() const { return bool(texture_task_); }
  /// Whether a better picture is on its way.
  bool is_coming(const PicturePlan& plan, const Detail& detail) const;
  /// What a picture shows, for the user; empty where that is all the voxels.
  std::string caption(const PicturePlan& plan, const Detail& detail) const;

 private:
  bool update_textures(const std::shared_ptr<Engine>& engine, const std::vector<Picture>& pictures);
  bool update_bricks(const std::shared_ptr<Engine>& engine, const std::vector<Picture>& pictures);
  const std::string* failure_of(const PicturePlan& plan) const;

  Executor& executor_;

  // One picture's textures at a time, since each may take all the memory that there is.
  std::vector<TextureKey> loading_;
  Task<bool> texture_task_;
  std::vector<std::pair<std::vector<TextureKey>, std::string>> failures_;  // are not tried again while they are awaited

  Task<bool> brick_task_;
  std::vector<LayerId> brick_layers_;  // that it reads
  Task<bool> retry_task_;
  std::string brick_failure_;  // of the loading as a whole, such as a lack of memory
};

}  // namespace voxloupe
