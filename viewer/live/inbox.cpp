#include "viewer/live/inbox.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "core/support/failure.hpp"
#include "viewer/live/channels_first.hpp"
#include "viewer/live/given_volume.hpp"

namespace voxloupe {
namespace {

constexpr std::size_t kMostNames = 32;
constexpr std::chrono::milliseconds kRateInterval{500};
// Of the parcels that wait behind the latest of their names. Each holds one of its program's 64 buffers.
constexpr std::size_t kMostBacklog = 24;
constexpr double kMostBacklogBytes = 256 << 20;

}  // namespace

Inbox::Inbox(std::shared_ptr<const SharedEngine> engine, std::function<void()> wake,
             std::optional<std::size_t> history_bytes)
    : engine_(std::move(engine)),
      wake_(std::move(wake)),
      history_bytes_(history_bytes),
      thread_([this](const std::stop_token& stop) { work(stop); }) {}

void Inbox::admit(const Volume& volume) {
  // Under a stream of pushes there are three buffers to write into, and three or four volumes that are being read.
  static const double most = double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE)) / 8;
  const std::scoped_lock lock(mutex_);
  if (entries_.size() >= kMostNames && !entries_.contains(volume.name)) {
    fail("{} live layers are open already; use one of their names, or remove one", kMostNames);
  }
  double total = given_bytes(volume);
  for (const auto& [name, entry] : entries_) total += name == volume.name ? 0 : entry->bytes;
  if (total > most) {
    fail("the live layers would take {:.3g} GB, and may take {:.3g}, an eighth of the memory", total / 1e9, most / 1e9);
  }
}

void Inbox::post(Parcel parcel, std::weak_ptr<const void> sender) {
  Garbage garbage;
  const std::scoped_lock lock(mutex_);
  if (!entries_.contains(parcel.volume.name)) entries_.emplace(parcel.volume.name, std::make_shared<Entry>());
  Entry& entry = *entries_.at(parcel.volume.name);
  count_rate(entry);
  entry.feed.by_ipc = parcel.buffer->place() == SharedBuffer::Place::Gpu;
  entry.bytes = given_bytes(parcel.volume);

  const bool reshaped = entry.layout != parcel.volume.layout || entry.frames != parcel.volume.frames;
  if (reshaped || entry.sender.expired() || entry.history.starts_over(parcel.step)) {
    start_over(entry);
    entry.channels_first &= !reshaped;
    entry.layout = parcel.volume.layout;
    entry.frames = parcel.volume.frames;
    entry.pausable = false;
  }
  entry.sender = std::move(sender);
  const bool is_first_bad = entry.history.record(++pushes_, parcel.step, parcel.values);

  pausing_.paused |= is_first_bad && pausing_.at_first_bad;
  entry.pausable |= !parcel.resume.expired();
  if (!parcel.resume.expired()) stopped_.push_back(parcel.resume);
  if (!pausing_.paused) release_programs();

  entry.waiting.emplace(pushes_, std::move(parcel));
  thin_waiting(entry, garbage);
  changed_.notify_one();
}

void Inbox::start_over(Entry& entry) {
  garbage_.push_back(std::make_shared<PushHistory>(std::exchange(entry.history, {})));
  entry.waiting.clear();
}

void Inbox::put_channels_first(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  if (!entries_.contains(name)) return;
  Entry& entry = *entries_.at(name);
  const Moment* kept =
      entry.history.kept().empty() ? nullptr : entry.history.timeline()->find(entry.history.kept().rbegin()->first);
  if (kept == nullptr || std::exchange(entry.channels_first, true)) return;
  const Moment latest = *kept;
  const std::shared_ptr<const Arrival> arrival = entry.history.kept().at(latest.id);
  start_over(entry);
  entry.history.record(++pushes_, latest.step, latest.values);
  entry.waiting.emplace(pushes_, Parcel{arrival->volume});
  changed_.notify_one();
}

void Inbox::count_rate(Entry& entry) {
  const Clock::time_point now = Clock::now();
  const bool after_pause = now - std::exchange(entry.posted, now) > kFeedPause;
  ++entry.counted;
  if (!after_pause && now - entry.counted_from < kRateInterval) return;
  entry.feed.rate = after_pause ? 0 : entry.counted / std::chrono::duration<double>(now - entry.counted_from).count();
  entry.counted_from = now;
  entry.counted = 0;
}

void Inbox::thin_waiting(Entry& entry, Garbage& garbage) {
  std::size_t count = 0;
  double bytes = 0;
  for (const auto& [name, any] : entries_) {
    const std::size_t behind = std::max<std::size_t>(any->waiting.size(), 1) - 1;
    count += behind;
    bytes += double(behind) * any->bytes;
  }
  if (count <= (keeps_history() ? kMostBacklog : 0) && bytes <= kMostBacklogBytes) return;
  const auto latest = std::prev(entry.waiting.end());
  const auto oldest = std::find_if(entry.waiting.begin(), latest,
                                   [&](const auto& waiting) { return !entry.history.is_held(waiting.first); });
  if (oldest != latest) garbage.push_back(entry.waiting.extract(oldest).mapped().buffer);
}

Inbox::Mail Inbox::collect(const std::set<std::string>& shown) {
  const std::scoped_lock lock(mutex_);
  Mail mail{.failure = std::exchange(failure_, {}).data(), .forgotten = std::exchange(garbage_, {})};
  pausing_.offered = false;
  for (auto at = entries_.begin(); at != entries_.end();) {
    Entry& entry = *at->second;
    if (!shown.contains(at->first)) entry.history.pin(std::nullopt);
    const bool coming = !entry.waiting.empty() || entry.taking || entry.has_news();
    if (!coming && !entry.arrival && !shown.contains(at->first)) {
      mail.forgotten.push_back(at->second);
      at = entries_.erase(at);
      continue;
    }
    if (entry.arrival) mail.arrivals.push_back(*std::exchange(entry.arrival, std::nullopt));
    entry.feed.connected = !entry.sender.expired();
    if (!entry.feed.connected || Clock::now() - entry.posted > kFeedPause) entry.feed.rate = 0;
    pausing_.offered |= entry.pausable && entry.feed.connected;

    Feed& feed = mail.feeds[at++->first] = entry.feed;
    if (keeps_history()) feed.timeline = entry.history.timeline();
    feed.pinned = entry.history.is_pinned();
    if (feed.pinned) feed.shown = entry.history.wanted();
    if (!entry.channels_first) feed.likelier_axes = likelier_axes(entry.layout, entry.frames);
    feed.kept_bytes = entry.history.bytes();
    feed.budget = budget_.value_or(kUsualHistoryBytes);
    mail.busy |= coming;
  }
  // No program may wait for a control that the window does not show.
  if (!pausing_.offered) release_programs();
  pausing_.paused &= pausing_.offered;
  pausing_.waiting = !stopped_.empty();
  mail.pausing = pausing_;
  std::ranges::sort(mail.arrivals, {}, [](const Arrival& arrival) { return arrival.volume.revision; });
  if (mail.busy) changed_.notify_one();
  return mail;
}

void Inbox::pin(const std::string& name, std::optional<std::uint64_t> push) {
  const std::scoped_lock lock(mutex_);
  if (entries_.contains(name)) entries_.at(name)->history.pin(push);
  changed_.notify_one();
  wake_();
}

PushHistory::Kept Inbox::kept(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  return entries_.contains(name) ? entries_.at(name)->history.kept() : PushHistory::Kept{};
}

void Inbox::resume(bool paused) {
  const std::scoped_lock lock(mutex_);
  pausing_.paused = paused;
  release_programs();
  wake_();
}

void Inbox::pause() {
  const std::scoped_lock lock(mutex_);
  pausing_.paused = true;
  wake_();
}

void Inbox::pause_at_first_bad(bool wanted) {
  const std::scoped_lock lock(mutex_);
  pausing_.at_first_bad = wanted;
  wake_();
}

void Inbox::release_programs() {
  for (const auto& program : std::exchange(stopped_, {})) {
    if (const auto go_on = program.lock()) (*go_on)();
  }
}

void Inbox::report(const std::exception& error) noexcept {
  const std::scoped_lock lock(mutex_);
  std::snprintf(failure_.data(), failure_.size(), "%s", sentence_of(error));
  wake_();
}

}  // namespace voxloupe
