#pragma once

#include <atomic>
#include <exception>
#include <memory>
#include <optional>
#include <utility>

#include "core/support/progress.hpp"

namespace voxloupe {

/// What a task's owner and the executor share.
struct TaskState {
  enum class Phase { Waiting, Running, Done };

  std::stop_source stop;
  std::atomic<Phase> phase = Phase::Waiting;
  std::atomic<double> fraction = -1;
  std::exception_ptr failure;  // belongs to the executor until the task is done

  /// Returns whether it was still waiting.
  bool leave_waiting(Phase next) {
    Phase waiting = Phase::Waiting;
    return phase.compare_exchange_strong(waiting, next);
  }

  void cancel() {
    stop.request_stop();
    leave_waiting(Phase::Done);
  }
};

/// Work that an Executor was given, and in the end its result. Dropping it cancels the work, and does not wait; so the
/// work must own all that it uses.
template <class Result>
class Task {
 public:
  struct State : TaskState {
    std::optional<Result> result;
  };

  Task() = default;
  explicit Task(std::shared_ptr<State> state) : state_(std::move(state)) {}
  Task(Task&& other) noexcept = default;
  Task& operator=(Task&& other) noexcept {
    cancel();
    state_ = std::move(other.state_);
    return *this;
  }
  ~Task() { cancel(); }

  /// Whether there is a task whose result has not been taken.
  explicit operator bool() const { return state_ != nullptr; }
  bool done() const { return state_ && state_->phase == TaskState::Phase::Done; }
  bool cancelled() const { return state_ && state_->stop.stop_requested(); }
  /// Negative until the work first reports.
  double fraction() const { return state_ ? state_->fraction.load() : -1; }

  /// A task that has not started is done at once. One that runs is asked to stop.
  void cancel() {
    if (state_) state_->cancel();
  }

  /// The task must be done. Throws what the work threw, or Cancelled if it never ran.
  Result take() {
    const std::shared_ptr<State> state = std::move(state_);
    if (state->failure) std::rethrow_exception(std::exchange(state->failure, nullptr));
    if (!state->result) throw Cancelled();
    return *std::exchange(state->result, std::nullopt);
  }

 private:
  std::shared_ptr<State> state_;
};

}  // namespace voxloupe
