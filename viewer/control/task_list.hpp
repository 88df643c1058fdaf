#pragma once

#include <list>

#include "core/support/executor.hpp"

namespace voxloupe {

/// The tasks that end by changing the workspace. It belongs to the controller's thread.
class TaskList {
 public:
  /// Work never touches the workspace. It returns an Outcome, which is applied on the controller's thread.
  using Outcome = std::function<void()>;
  using Work = std::function<Outcome(const Progress&)>;
  using Id = int;

  /// What a task is about decides what cancels it, and what waits for it.
  enum class Kind { Open, Edit, Count, Save, Export };
  using Kinds = std::initializer_list<Kind>;

  struct Status {
    Id id;
    Kind kind;
    std::string title;
    double fraction;  // negative until the work first reports
  };

  explicit TaskList(Executor& executor) : executor_(executor) {}

  /// A task without a title is short, or no business of the user's, and shows no progress.
  Id start(Kind kind, std::string title, Work work, std::string key = {});

  /// These return at once. A task's outcome is dropped, even if it has already ended.
  void cancel(Id id);
  void cancel(Kinds kinds);

  bool has(Id id) const;
  bool has(Kinds kinds) const;
  bool empty() const { return entries_.empty(); }
  bool any_done() const;
  /// Whether a task without a title has yet to do what the user has asked for.
  bool any_short() const;
  /// Those that have a title.
  std::vector<Status> shown() const;

  using Failed = std::function<void(Kind kind, const std::string& title, const std::exception& error)>;

  /// Applies the outcomes of the tasks that have ended, but for those of a `held` kind. `failed` is called while what a
  /// task or its outcome threw is being handled.
  void collect(std::optional<Kind> held, const Failed& failed);

 private:
  struct Entry {
    Id id;
    Kind kind;
    std::string title;
    Task<Outcome> task;
  };

  Executor& executor_;
  Id last_id_ = 0;
  std::list<Entry> entries_;
};

}  // namespace voxloupe
