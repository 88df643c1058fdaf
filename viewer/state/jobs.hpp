#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <list>
#include <string>
#include <thread>

#include "core/support/progress.hpp"
#include "viewer/state/workspace.hpp"

namespace voxloupe {

/// Long work, each piece on a thread of its own. Only the UI thread calls these functions.
class Jobs {
 public:
  /// Work never touches the workspace. It returns an Outcome, which is applied on the UI thread.
  using Outcome = std::function<void(Workspace&)>;
  using Work = std::function<Outcome(const Progress&)>;
  using Id = int;

  struct Status {
    Id id;
    std::string title;
    double fraction;  // negative until the work first reports
  };

  /// `wake` is called, from any thread, when a job ends.
  explicit Jobs(std::function<void()> wake) : wake_(std::move(wake)) {}
  ~Jobs();

  Id start(std::string title, Work work);
  /// Cancels the jobs with this title first, so that the latest has the last word.
  Id restart(std::string title, Work work);
  /// Returns at once. The job's outcome is dropped, even if it has already finished.
  void cancel(Id id);
  /// Applies the outcomes of the jobs that have ended. What a job or its outcome throws becomes a message.
  void collect(Workspace& workspace);
  std::vector<Status> running() const;

 private:
  struct Entry {
    Id id = 0;
    std::string title;
    std::atomic<double> fraction = -1;
    std::atomic<bool> done = false;
    Outcome outcome;             // the thread's own until `done`
    std::exception_ptr failure;  // likewise; it is put into words later, when there is memory for them
    std::jthread thread;         // last, so that it is joined before the rest goes
  };

  static void conclude(const Entry& entry, Workspace& workspace);

  std::function<void()> wake_;
  Id last_id_ = 0;
  std::list<Entry> entries_;
};

}  // namespace voxloupe
