#include "viewer/control/task_list.hpp"

#include <algorithm>

namespace voxloupe {
namespace {

Priority priority_of(TaskList::Kind kind) {
  using enum TaskList::Kind;
  if (kind == Open || kind == Save) return Priority::File;
  return kind == Count ? Priority::Background : Priority::Compute;
}

}  // namespace

TaskList::Id TaskList::start(Kind kind, std::string title, Work work, std::string key) {
  entries_.push_back(
      {++last_id_, kind, std::move(title), executor_.submit({priority_of(kind), std::move(key)}, std::move(work))});
  entries_.remove_if([](const Entry& entry) { return entry.task.cancelled(); });  // by the key
  return last_id_;
}

void TaskList::cancel(Id id) {
  entries_.remove_if([&](const Entry& entry) { return entry.id == id; });
}

void TaskList::cancel(Kinds kinds) {
  entries_.remove_if([&](const Entry& entry) { return std::ranges::count(kinds, entry.kind) > 0; });
}

bool TaskList::has(Id id) const { return std::ranges::count(entries_, id, &Entry::id) > 0; }

bool TaskList::has(Kinds kinds) const {
  return std::ranges::any_of(entries_, [&](const Entry& entry) { return std::ranges::count(kinds, entry.kind) > 0; });
}

bool TaskList::any_done() const {
  return std::ranges::any_of(entries_, [](const Entry& entry) { return entry.task.done(); });
}

bool TaskList::any_short() const {
  return std::ranges::any_of(entries_,
                             [](const Entry& entry) { return entry.title.empty() && entry.kind != Kind::Count; });
}

std::vector<TaskList::Status> TaskList::shown() const {
  std::vector<Status> all;
  for (const Entry& entry : entries_) {
    if (!entry.title.empty()) all.push_back({entry.id, entry.kind, entry.title, entry.task.fraction()});
  }
  return all;
}

void TaskList::collect(std::optional<Kind> held, const Failed& failed) {
  const auto is_due = [&](const Entry& entry) { return entry.task.done() && entry.kind != held; };
  // An outcome may start or cancel other tasks, so the search begins afresh after each.
  while (true) {
    const auto found = std::ranges::find_if(entries_, is_due);
    if (found == entries_.end()) return;
    Entry entry = std::move(*found);
    entries_.erase(found);
    try {
      entry.task.take()();
    } catch (const Cancelled&) {
      continue;
    } catch (const std::exception& error) {
      failed(entry.kind, entry.title, error);
    }
  }
}

}  // namespace voxloupe
