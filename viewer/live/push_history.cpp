#include "viewer/live/push_history.hpp"

#include <algorithm>

namespace voxloupe {

bool PushHistory::starts_over(std::optional<std::int64_t> step) const {
  return step && count_ > 0 && *step <= first_step_ && *step < timeline_.moments.back().step;
}

bool PushHistory::record(std::uint64_t id, std::optional<std::int64_t> step, const Summary& values) {
  std::vector<Moment>& moments = timeline_.moments;
  moments.push_back({id, step.value_or(count_), values, false});
  if (count_++ == 0) first_step_ = moments.back().step;
  timeline_.note_first_bad();
  copy_.reset();
  if (moments.size() > kMostMoments) {
    // A tenth goes at once, so that few pushes pay for moving the rest.
    std::size_t spare = kMostMoments / 10;
    std::vector<Moment> rest;
    for (const Moment& moment : moments) {
      const bool goes = spare > 0 && !moment.kept && !is_held(moment.id);
      goes ? void(--spare) : rest.push_back(moment);
    }
    moments = std::move(rest);
  }
  return timeline_.first_bad == id;
}

std::shared_ptr<const Arrival> PushHistory::keep(std::uint64_t id, std::shared_ptr<const Arrival> arrival) {
  const bool has_stand_in = !kept_.empty() && timeline_.find(kept_.begin()->first) == nullptr;
  std::shared_ptr<const Arrival> gone = has_stand_in ? drop(kept_.begin()->first) : nullptr;
  bytes_ += kept_.emplace(id, std::move(arrival)).first->second->bytes;
  mark_kept(id, true);
  return gone;
}

bool PushHistory::is_held(std::uint64_t id) const {
  const Moment* before = timeline_.first_bad ? timeline_.before(*timeline_.first_bad) : nullptr;
  return id == pinned_ || id == timeline_.first_bad || (before != nullptr && id == before->id);
}

std::optional<std::uint64_t> PushHistory::least_needed() const {
  if (kept_.empty()) return std::nullopt;
  const std::uint64_t bad = timeline_.first_bad.value_or(0);
  const bool has_blown_up = timeline_.before(bad) != nullptr && timeline_.moments.back().values.nonfinite > 0;
  const std::uint64_t last_wanted = has_blown_up ? bad : pinned_ ? latest_when_pinned_ : 0;
  for (const auto first : {kept_.upper_bound(last_wanted), kept_.begin()}) {
    const auto found = std::find_if(first, kept_.end(), [&](const auto& entry) { return !is_held(entry.first); });
    if (found != kept_.end() && found->first != kept_.rbegin()->first) return found->first;
  }
  return std::nullopt;
}

std::shared_ptr<const Arrival> PushHistory::drop(std::uint64_t id) {
  std::shared_ptr<const Arrival> arrival = std::move(kept_.extract(id).mapped());
  bytes_ -= arrival->bytes;
  mark_kept(id, false);
  return arrival;
}

void PushHistory::pin(std::optional<std::uint64_t> id) {
  if (id && !kept_.contains(*id)) return;
  if (id && !pinned_) latest_when_pinned_ = kept_.rbegin()->first;
  pinned_ = id;
}

std::shared_ptr<const Timeline> PushHistory::timeline() {
  if (!copy_) copy_ = std::make_shared<Timeline>(timeline_);
  return copy_;
}

void PushHistory::mark_kept(std::uint64_t id, bool kept) {
  if (const Moment* moment = timeline_.find(id)) timeline_.moments[moment - timeline_.moments.data()].kept = kept;
  copy_.reset();
}

}  // namespace voxloupe
