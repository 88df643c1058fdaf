// The inbox's own thread, which copies pushes into the histories and readies them for the window.
#include <algorithm>

#include "viewer/live/inbox.hpp"
#include "viewer/live/prepare_ahead.hpp"

namespace voxloupe {
namespace {

/// The same voxels under an identity of their own, so that what the engine prepares from them goes when they are no
/// longer shown, and not only when the history drops them.
std::shared_ptr<const VoxelSource> lent(std::shared_ptr<const VoxelSource> source) {
  const VoxelSource* voxels = source.get();
  return {voxels, [source = std::move(source)](const VoxelSource*) mutable { source.reset(); }};
}

}  // namespace

/// One that has something for the window comes first, and then the one whose parcel has waited longest.
Inbox::Entry* Inbox::next() {
  Entry* first = nullptr;
  for (const auto& [name, entry] : entries_) {
    if (entry->has_news() && !entry->arrival) return entry.get();
    if (entry->waiting.empty() || (entry->arrival && !keeps_history())) continue;
    if (first == nullptr || entry->waiting.begin()->first < first->waiting.begin()->first) first = entry.get();
  }
  return first;
}

void Inbox::take_in(Entry& entry, std::unique_lock<std::mutex>& lock, const std::stop_token& stop) {
  auto push = entry.waiting.extract(entry.waiting.begin());
  push.mapped().channels_first = entry.channels_first;
  entry.taking = true;
  std::optional<std::size_t> budget = budget_;
  lock.unlock();
  try {
    if (const std::shared_ptr<Engine> started = engine(); started && !budget) {
      budget = std::min(kUsualHistoryBytes, started->backend().capacity() / 4);
    }
    const auto arrival = std::make_shared<Arrival>(entry.intake.take(std::move(push.mapped()), *engine_, {stop}));
    Garbage garbage;
    const std::scoped_lock again(mutex_);
    budget_ = budget;
    garbage.push_back(entry.history.keep(push.key(), arrival));
    fit_budget(garbage);
  } catch (const Cancelled&) {
    push = {};
  } catch (const std::exception& error) {
    report(error);
  }
  lock.lock();
  entry.taking = false;
  if (!entry.has_news()) wake_();
}

/// The largest history gives way.
void Inbox::fit_budget(Garbage& garbage) {
  while (true) {
    std::size_t total = 0;
    PushHistory* largest = nullptr;
    for (const auto& [name, entry] : entries_) {
      PushHistory& history = entry->history;
      if (history.kept().size() > PushHistory::kMostKept)
        garbage.push_back(history.drop(history.least_needed().value_or(0)));
      total += history.bytes();
      if (history.least_needed() && (largest == nullptr || history.bytes() > largest->bytes())) largest = &history;
    }
    if (largest == nullptr || total <= budget_.value_or(kUsualHistoryBytes)) return;
    garbage.push_back(largest->drop(largest->least_needed().value_or(0)));
  }
}

void Inbox::present(Entry& entry, std::unique_lock<std::mutex>& lock) {
  const std::uint64_t id = entry.history.wanted();
  const std::uint64_t revision = ++revision_;
  std::shared_ptr<const Arrival> kept = entry.history.kept().at(id);
  entry.taking = true;
  lock.unlock();
  std::optional<Arrival> arrival;
  try {
    arrival = *std::exchange(kept, nullptr);
    arrival->volume.revision = revision;
    arrival->volume.source = lent(arrival->volume.source);
    if (!arrival->on_gpu) prepare_ahead(*engine_, arrival->volume);
  } catch (const std::exception& error) {
    arrival.reset();
    report(error);
  }
  lock.lock();
  entry.arrival = std::move(arrival);
  entry.feed.shown = id;
  entry.taking = false;
  wake_();
}

void Inbox::trim(std::unique_lock<std::mutex>& lock) {
  try {
    const auto resting = entries_;
    lock.unlock();
    for (const auto& [name, entry] : resting) entry->intake.trim();
  } catch (const std::bad_alloc&) {
    if (lock) return;  // the next pause tries again
  }
  lock.lock();
}

void Inbox::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const auto has_work = [&] { return next() != nullptr; };
  while (!stop.stop_requested()) {
    if (changed_.wait_for(lock, stop, kFeedPause, has_work)) {
      Entry& entry = *next();
      entry.has_news() && !entry.arrival ? present(entry, lock) : take_in(entry, lock, stop);
    } else {
      trim(lock);
      changed_.wait(lock, stop, has_work);
    }
  }
}

}  // namespace voxloupe
