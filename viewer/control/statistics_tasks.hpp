#pragma once

#include "viewer/control/task_list.hpp"
#include "viewer/state/data_store.hpp"

namespace voxloupe {

/// Counts the values of the data sets whose statistics are estimated, or are of earlier voxels or another frame. Those
/// of a huge or remote volume stay estimates.
class StatisticsTasks {
 public:
  StatisticsTasks(TaskList& tasks, DataStore& store) : tasks_(tasks), store_(store) {}

  /// Starts what a bound view needs, and cancels what it no longer does.
  void update(const View& view);

  /// When a count that waits may start.
  Clock::time_point next_due() const { return next_due_; }

 private:
  /// What a count covers. One that has failed, or that the user has cancelled, is not taken again.
  struct Coverage {
    std::uint64_t revision = 0;
    int frame = 0;
    bool replaces_estimate = false;
    std::vector<Channels> channels;

    bool operator==(const Coverage&) const = default;
  };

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
