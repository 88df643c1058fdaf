#pragma once

#include "viewer/control/task_list.hpp"
#include "viewer/state/data_store.hpp"

namespace voxloupe {

/// Counts the values of the data sets whose statistics are estimated, or are of earlier voxels. Those of a huge or
/// remote volume stay estimates.
class StatisticsTasks {
 public:
  StatisticsTasks(TaskList& tasks, DataStore& store) : tasks_(tasks), store_(store) {}

  /// Starts what a bound view needs, and cancels what it no longer does.
  void update(const View& view);

  /// When a count that waits may start.
  Clock::time_point next_due() const { return next_due_; }

 private:
  /// What a count covers. One that has failed, or that the user has cancelled, is not taken again.
  using Coverage = std::pair<std::uint64_t, std::vector<Channels>>;

  struct Count {
    TaskList::Id task = 0;
    Coverage begun;
    Clock::time_point next_start;
  };

  void start(Count& count, const std::vector<Layer>& layers);

  TaskList& tasks_;
  DataStore& store_;
  std::map<DataId, Count> counts_;
  Clock::time_point next_due_ = Clock::time_point::max();
};

}  // namespace voxloupe
