#pragma once

#include "viewer/control/task_list.hpp"
#include "viewer/state/data_set.hpp"
#include "viewer/state/timeline.hpp"

namespace voxloupe {

/// What the plots of a layer's history need and pushes do not bring. Ask in every frame: nothing here waits. It keeps
/// the answers for one layer.
class Timelines {
 public:
  /// The voxels of a moment.
  struct Voxels {
    std::uint64_t id;
    Volume volume;
    int frame;
  };

  explicit Timelines(TaskList& tasks) : tasks_(tasks) {}

  /// Null until all frames have been read, and after the user has cancelled that.
  std::shared_ptr<const Timeline> of_frames(const Layer& layer);
  bool is_reading_frames() const { return tasks_.has(frames_task_); }

  /// The values that a layer shows at a voxel. They are read from the moments that are kept, and stay for as long as
  /// the voxel does, so the trace of a live layer outlasts its pushes. `kept` is called where some are lacking.
  const VoxelTrace& trace(const Layer& layer, glm::ivec3 voxel, const Timeline& timeline,
                          const std::function<std::vector<Voxels>()>& kept);

  /// Cancels the reading, and lets it be asked for again.
  void forget();

 private:
  using Version = std::pair<DataId, std::uint64_t>;  // with a revision

  TaskList& tasks_;
  Version frames_of_{};
  TaskList::Id frames_task_ = 0;
  std::shared_ptr<const Timeline> frames_;
  std::tuple<Version, glm::ivec3, Channels, int> trace_of_{};
  TaskList::Id trace_task_ = 0;
  std::uint64_t traced_up_to_ = 0;  // one past the last id that has been asked for
  VoxelTrace trace_;
};

}  // namespace voxloupe
