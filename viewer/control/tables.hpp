#pragma once

#include <map>

#include "core/engine/shared_engine.hpp"
#include "viewer/control/task_list.hpp"
#include "viewer/state/region_tables.hpp"

namespace voxloupe {

/// The statistics that the dock shows. Ask in every frame: nothing here waits, and a count begins when the question
/// changes. It keeps no voxels.
class Tables {
 public:
  enum class Subject { Labels, Regions, TimeCourse };

  struct Answer {
    std::shared_ptr<const StatisticsTable> rows;  // null before the first; while `counting`, of an earlier question
    std::string problem;                          // why there are none
    bool counting = false;
  };

  Tables(TaskList& tasks, std::shared_ptr<SharedEngine> engine) : tasks_(tasks), engine_(std::move(engine)) {}

  const Answer& ask(Subject subject, const TableQuery& query);
  /// Cancels a count, and has the next question counted afresh.
  void forget(Subject subject);

 private:
  /// All that a layer's values depend on.
  struct Values {
    const void* source = nullptr;  // only compared
    LayerId layer{};
    std::uint64_t revision = 0;
    int frame = 0;
    Channels channels;
    Geometry geometry;

    bool operator==(const Values&) const = default;
  };
  using Question = std::tuple<Values, Values, std::vector<Region>, std::optional<double>>;

  struct Slot {
    Question question;
    TaskList::Id task = 0;
    Answer answer;
  };

  TaskList& tasks_;
  std::shared_ptr<SharedEngine> engine_;
  std::map<Subject, Slot> slots_;
};

}  // namespace voxloupe
