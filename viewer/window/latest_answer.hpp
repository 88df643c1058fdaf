#pragma once

#include <atomic>
#include <optional>
#include <system_error>
#include <thread>
#include <utility>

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

  /// Returns the latest answer, or null. `compute` throws only bad_alloc; `wake` is called from its thread when it has
  /// ended. Where memory is too short for that thread, this one, which has a reserve, finds the answer.
  template <class Compute>
  const Answered* ask(const Query& query, Compute compute, void (*wake)()) {
    bool short_of_memory = false;
    if (thread_.joinable() && done_) {
      thread_.join();
      short_of_memory = !next_;
      latest_ = std::exchange(next_, std::nullopt);
    }
    asked_ = true;
    current_ = latest_ && latest_->query == query;
    if (!current_ && !thread_.joinable() && (short_of_memory || !start(query, compute, wake))) {
      latest_ = {query, compute(query)};
      done_ = current_ = true;
    }
    return latest_ ? &*latest_ : nullptr;
  }

  /// Whether this frame asked, and got an older answer or none.
  bool awaited() const { return asked_ && !current_; }
  /// Whether it can go without anyone missing it or waiting for it.
  bool unused() const { return !asked_ && done_; }
  void end_frame() { asked_ = false; }

 private:
  template <class Compute>
  bool start(const Query& query, Compute compute, void (*wake)()) {
    done_ = false;
    try {
      thread_ = std::jthread([this, query, compute, wake] {
        try {
          next_ = {query, compute(query)};
        } catch (const std::bad_alloc&) {
          next_.reset();
        }
        done_ = true;
        wake();
      });
    } catch (const std::system_error&) {
      return false;
    }
    return true;
  }

  std::optional<Answered> latest_;
  std::optional<Answered> next_;  // the thread's own until `done_`
  bool asked_ = false;
  bool current_ = false;
  std::atomic<bool> done_ = true;
  std::jthread thread_;  // last, so that it is joined before the rest goes
};

}  // namespace voxloupe
