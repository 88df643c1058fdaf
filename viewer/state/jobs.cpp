#include "viewer/state/jobs.hpp"

namespace voxloupe {

Jobs::~Jobs() {
  for (Entry& entry : entries_) entry.thread.request_stop();
}

Jobs::Id Jobs::start(std::string title, Work work) {
  Entry& entry = entries_.emplace_back();
  entry.id = ++last_id_;
  entry.title = std::move(title);
  entry.thread = std::jthread([this, &entry, work = std::move(work)](const std::stop_token& stop) {
    try {
      entry.outcome = work({stop, [&entry](double fraction) { entry.fraction = fraction; }});
    } catch (const Cancelled&) {
      entry.outcome = nullptr;
    } catch (const std::exception& error) {
      entry.outcome = [message = Message{error.what()}](Workspace& workspace) { workspace.report(message); };
    }
    entry.done = true;
    wake_();
  });
  return entry.id;
}

Jobs::Id Jobs::restart(std::string title, Work work) {
  for (Entry& entry : entries_) {
    if (entry.title == title) entry.thread.request_stop();
  }
  return start(std::move(title), std::move(work));
}

void Jobs::cancel(Id id) {
  for (Entry& entry : entries_) {
    if (entry.id == id) entry.thread.request_stop();
  }
}

void Jobs::collect(Workspace& workspace) {
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    if (!entry->done) {
      ++entry;
      continue;
    }
    try {
      if (entry->outcome && !entry->thread.get_stop_token().stop_requested()) entry->outcome(workspace);
    } catch (const std::exception& error) {
      workspace.report({error.what()});
    }
    entry = entries_.erase(entry);
  }
}

std::vector<Jobs::Status> Jobs::running() const {
  std::vector<Status> all;
  for (const Entry& entry : entries_) {
    if (!entry.thread.get_stop_token().stop_requested()) all.push_back({entry.id, entry.title, entry.fraction});
  }
  return all;
}

}  // namespace voxloupe
