#pragma once

#include <array>
#include <condition_variable>
#include <list>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "core/support/clock.hpp"
#include "core/support/task.hpp"

namespace voxloupe {

/// What a task is for, the most urgent first. Each priority has threads of its own, so no task waits for a thread that
/// a lesser one holds, and a slow disk holds up no computing. The cores of parallel loops go to the most urgent tasks.
enum class Priority {
  Frame,       // draws a pane's picture
  Answer,      // reads a few values that the window shows
  File,        // reads or writes a file
  Compute,     // makes what the user has asked for, such as a result or an export
  Background,  // improves what is shown already
};

/// Runs all background work. Any thread may use it.
class Executor {
 public:
  struct Schedule {
    Priority priority;
    /// The latest wins: a task cancels those of its priority that have its key, and starts once they have ended. An
    /// empty key matches none.
    std::string key;
    Clock::duration delay{};  // before it may start
  };

  /// `wake` is called, from any thread, when a task has ended. It may be empty.
  explicit Executor(std::function<void()> wake = {}) : wake_(std::move(wake)) {}
  Executor(const Executor&) = delete;
  /// Cancels all tasks, and waits for those that run.
  ~Executor();

  /// Starts the threads now, and those of parallel loops, so that they are there when memory runs short. Otherwise each
  /// starts when it is first needed. The loops' threads then give way to the caller's, if no loop has run before.
  void start_threads();

  /// `work` takes a Progress and returns a value. A task that no thread can be had for fails.
  template <class Work>
  auto submit(const Schedule& schedule, Work work) {
    using Result = decltype(work(Progress{}));
    auto state = std::make_shared<typename Task<Result>::State>();
    enqueue(schedule, state, [&result = state->result, work = std::move(work)](const Progress& progress) {
      result.emplace(work(progress));
    });
    return Task<Result>(std::move(state));
  }

  /// Lets go of something on another thread, since freeing voxels or joining a reader may take long.
  void discard(std::shared_ptr<const void> garbage);

  /// Returns once `condition` holds, which is asked whenever a task has ended; or at the deadline.
  void wait_until(const std::function<bool()>& condition, Clock::time_point deadline = Clock::time_point::max());

 private:
  struct Entry {
    std::shared_ptr<TaskState> state;
    std::function<void(const Progress&)> work;
    std::string key;
    Clock::time_point due;
    bool taken = false;  // by a thread
  };

  struct Queue {
    std::list<Entry> entries;
    std::condition_variable changed;
    std::vector<std::thread> threads;
  };

  void enqueue(Schedule schedule, const std::shared_ptr<TaskState>& state, std::function<void(const Progress&)> work);
  std::exception_ptr add_thread(Priority priority);
  /// Sleeps until an entry may start. Returns the queue's end once the executor is being destroyed.
  std::list<Entry>::iterator take_entry(Queue& queue, std::unique_lock<std::mutex>& lock) const;
  void serve(Priority priority);

  std::function<void()> wake_;
  std::mutex mutex_;  // for all below
  std::array<Queue, 5> queues_;
  std::condition_variable ended_;
  bool closing_ = false;
};

}  // namespace voxloupe
