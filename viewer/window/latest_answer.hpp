#pragma once

#include <atomic>
#include <optional>
#include <thread>

namespace voxloupe {

/// Answers a question that changes from frame to frame, on another thread and one at a time. Questions that come and go
/// meanwhile are skipped. Only the UI thread calls these functions.
template <class Query, class Answer>
class LatestAnswer {
 public:
  struct Answered {
    Query query;
    Answer answer;
  };

  /// Returns the latest answer, or null. `compute` must not throw; `wake` is called from its thread when it has ended.
  template <class Compute>
  const Answered* ask(const Query& query, Compute compute, void (*wake)()) {
    if (thread_.joinable() && done_) {
      thread_.join();
      latest_ = std::move(next_);
    }
    asked_ = true;
    current_ = latest_ && latest_->query == query;
    if (!current_ && !thread_.joinable()) {
      done_ = false;
      thread_ = std::jthread([this, query, compute, wake] {
        next_ = {query, compute(query)};
        done_ = true;
        wake();
      });
    }
    return latest_ ? &*latest_ : nullptr;
  }

  /// Whether this frame asked, and got an older answer or none.
  bool awaited() const { return asked_ && !current_; }
  /// Whether it can go without anyone missing it or waiting for it.
  bool unused() const { return !asked_ && done_; }
  void end_frame() { asked_ = false; }

 private:
  std::optional<Answered> latest_;
  std::optional<Answered> next_;  // the thread's own until `done_`
  bool asked_ = false;
  bool current_ = false;
  std::atomic<bool> done_ = true;
  std::jthread thread_;  // last, so that it is joined before the rest goes
};

}  // namespace voxloupe
