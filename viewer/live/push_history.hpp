#pragma once

#include <map>

#include "viewer/live/intake.hpp"
#include "viewer/state/timeline.hpp"

namespace voxloupe {

/// One run of a program's pushes under one name: the figures of each, and the voxels of some.
class PushHistory {
 public:
  using Kept = std::map<std::uint64_t, std::shared_ptr<const Arrival>>;  // by the pushes' ids

  static constexpr std::size_t kMostMoments = 10000;
  static constexpr std::size_t kMostKept = 1000;

  /// Whether a push with this step begins another run: it goes back, as far as this one's first.
  bool starts_over(std::optional<std::int64_t> step) const;

  /// Adds a push, whose id is above all before it. Returns whether it has become the first bad one.
  bool record(std::uint64_t id, std::optional<std::int64_t> step, const Summary& values);

  /// Gives a push its voxels. One of an earlier run stands in until the next, so that pushes show even if each
  /// begins a run. Returns the voxels of such a one that go.
  std::shared_ptr<const Arrival> keep(std::uint64_t id, std::shared_ptr<const Arrival> arrival);

  /// The first bad push and the one before it are held, and so is the one that is pinned.
  bool is_held(std::uint64_t id) const;

  /// The kept push that should give way first; none where all are held, or the latest. That is the oldest. But what led
  /// up to a fault, or was there when the user pinned a push, outlasts what came after.
  std::optional<std::uint64_t> least_needed() const;

  /// Returns the voxels, since freeing them may take long.
  std::shared_ptr<const Arrival> drop(std::uint64_t id);

  /// Has a kept push shown; or with none, the latest.
  void pin(std::optional<std::uint64_t> id);
  bool is_pinned() const { return pinned_.has_value(); }

  /// The push to show; 0 where none is kept.
  std::uint64_t wanted() const { return kept_.empty() ? 0 : pinned_.value_or(kept_.rbegin()->first); }

  const Kept& kept() const { return kept_; }
  std::size_t bytes() const { return bytes_; }

  /// A copy, which is made only after a change.
  std::shared_ptr<const Timeline> timeline();

 private:
  void mark_kept(std::uint64_t id, bool kept);

  Timeline timeline_;
  std::shared_ptr<const Timeline> copy_;
  Kept kept_;
  std::size_t bytes_ = 0;
  std::int64_t count_ = 0;
  std::int64_t first_step_ = 0;
  std::optional<std::uint64_t> pinned_;
  std::uint64_t latest_when_pinned_ = 0;
};

}  // namespace voxloupe
