#include "viewer/state/jobs.hpp"

#include "core/support/failure.hpp"

namespace voxloupe {

Jobs::~Jobs() {
  for (Entry& entry : entries_) entry.thread.request_stop();
}

Jobs::Id Jobs::start(std::string title, Work work) {
  Entry& entry = entries_.emplace_back();
  entry.id = ++last_id_;
  entry.title = std::move(title);
  const auto end = [this, &entry] {
    entry.done = true;
    wake_();
  };
  try {
    entry.thread = std::jthread([&entry, end, work = std::move(work)](const std::stop_token& stop) {
      try {
        entry.outcome = work({stop, [&entry](double fraction) { entry.fraction = fraction; }});
      } catch (const std::exception&) {
        entry.failure = std::current_exception();
      }
      end();
    });
  } catch (const std::exception&) {
    entry.failure = std::current_exception();
    end();
  }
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
    if (!entry->thread.get_stop_token().stop_requested()) conclude(*entry, workspace);
    entry = entries_.erase(entry);
  }
}

void Jobs::conclude(const Entry& entry, Workspace& workspace) {
  try {
    if (entry.failure) std::rethrow_exception(entry.failure);
    if (entry.outcome) entry.outcome(workspace);
  } catch (const Cancelled&) {
    return;
  } catch (const Error& error) {
    workspace.report({error.what()});
  } catch (const std::exception& error) {
    workspace.report({fmt::format("{}: {}", entry.title, sentence_of(error))});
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
