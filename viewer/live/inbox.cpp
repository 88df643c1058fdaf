#include "viewer/live/inbox.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "core/support/failure.hpp"

namespace voxloupe {
namespace {

constexpr std::size_t kMostNames = 32;
constexpr std::chrono::milliseconds kRateInterval{500};

double bytes_of(const Volume& volume) {
  const glm::dvec3 dims = volume.layout.dims;
  return double(volume.layout.voxel_bytes()) * dims.x * dims.y * dims.z * volume.frames;
}

}  // namespace

Inbox::Inbox(std::shared_ptr<const SharedEngine> engine, std::function<void()> wake)
    : engine_(std::move(engine)),
      wake_(std::move(wake)),
      thread_([this](const std::stop_token& stop) { work(stop); }) {}

void Inbox::admit(const Volume& volume) {
  // Under a stream of pushes there are three buffers to write into, and three or four volumes that are being read.
  static const double most = double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE)) / 8;
  const std::scoped_lock lock(mutex_);
  if (entries_.size() >= kMostNames && !entries_.contains(volume.name)) {
    fail("{} live layers are open already; use one of their names, or remove one", kMostNames);
  }
  double total = bytes_of(volume);
  for (const auto& [name, entry] : entries_) total += name == volume.name ? 0 : entry->bytes;
  if (total > most) {
    fail("the live layers would take {:.3g} GB, and may take {:.3g}, an eighth of the memory", total / 1e9, most / 1e9);
  }
}

void Inbox::post(Parcel parcel, std::weak_ptr<const void> sender) {
  std::optional<Parcel> replaced;  // is freed outside the lock
  const std::scoped_lock lock(mutex_);
  if (!entries_.contains(parcel.volume.name)) entries_.emplace(parcel.volume.name, std::make_shared<Entry>());
  Entry& entry = *entries_.at(parcel.volume.name);
  const Clock::time_point now = Clock::now();
  const bool after_pause = now - std::exchange(entry.posted, now) > kFeedPause;
  ++entry.counted;
  if (after_pause || now - entry.counted_from >= kRateInterval) {
    entry.feed.rate = after_pause ? 0 : entry.counted / std::chrono::duration<double>(now - entry.counted_from).count();
    entry.counted_from = now;
    entry.counted = 0;
  }
  entry.feed.by_ipc = parcel.buffer->place() == SharedBuffer::Place::Gpu;
  entry.sender = std::move(sender);
  entry.bytes = bytes_of(parcel.volume);
  if (!entry.latest) entry.turn = ++turns_;
  replaced = std::exchange(entry.latest, std::move(parcel));
  changed_.notify_one();
}

Inbox::Mail Inbox::collect(const std::set<std::string>& shown) {
  const std::scoped_lock lock(mutex_);
  Mail mail{.failure = std::exchange(failure_, {}).data()};
  for (auto at = entries_.begin(); at != entries_.end();) {
    Entry& entry = *at->second;
    const bool coming = entry.latest || entry.taking;
    if (!coming && !entry.arrival && !shown.contains(at->first)) {
      mail.forgotten.push_back(at->second);
      at = entries_.erase(at);
      continue;
    }
    if (entry.arrival) mail.arrivals.push_back(*std::exchange(entry.arrival, std::nullopt));
    entry.feed.connected = !entry.sender.expired();
    if (!entry.feed.connected || Clock::now() - entry.posted > kFeedPause) entry.feed.rate = 0;
    mail.feeds[at++->first] = entry.feed;
    mail.busy |= coming;
  }
  std::ranges::sort(mail.arrivals, {}, [](const Arrival& arrival) { return arrival.volume.revision; });
  if (mail.busy) changed_.notify_one();
  return mail;
}

Inbox::Entry* Inbox::next() {
  Entry* first = nullptr;
  for (const auto& [name, entry] : entries_) {
    if (entry->latest && !entry->arrival && (first == nullptr || entry->turn < first->turn)) first = entry.get();
  }
  return first;
}

void Inbox::report(const std::exception& error) noexcept {
  const std::scoped_lock lock(mutex_);
  std::snprintf(failure_.data(), failure_.size(), "%s", sentence_of(error));
  wake_();
}

void Inbox::take_in(Entry& entry, std::unique_lock<std::mutex>& lock, const std::stop_token& stop) {
  Parcel parcel = *std::exchange(entry.latest, std::nullopt);
  parcel.volume.revision = ++revision_;
  entry.taking = true;
  lock.unlock();
  std::optional<Arrival> arrival;
  try {
    arrival = entry.intake.take(std::move(parcel), *engine_, {stop});
  } catch (const Cancelled&) {
    arrival.reset();
  } catch (const std::exception& error) {
    report(error);
  }
  lock.lock();
  entry.arrival = std::move(arrival);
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
      take_in(*next(), lock, stop);
    } else {
      trim(lock);
      changed_.wait(lock, stop, has_work);
    }
  }
}

}  // namespace voxloupe
