#pragma once

#include <map>
#include <mutex>
#include <set>

#include "core/engine/brick_source.hpp"

namespace voxloupe {

/// The bricks that previews have asked for, and those that could not be read. Any thread may use it.
class BrickQueue {
 public:
  /// For each brick that has been tried, why it could not be read, or nothing.
  using Outcomes = std::map<BrickKey, std::string>;

  /// Replaces what is wanted, or adds to it. `eye` orders it, as for BrickSource::sort.
  void want(const std::vector<BrickKey>& keys, bool replaces, glm::dvec3 eye);
  /// Since the last call.
  bool eye_has_moved();
  /// Has `load` try the next batch. Returns false where it has tried no brick.
  bool load_batch(const BrickSource& source, const std::function<Outcomes(std::span<const BrickKey>)>& load);

  /// Why a brick could not be read; empty if it has not failed.
  std::string failure_of(BrickKey key) const;
  /// They are wanted again, and count as failed until they have been read.
  void retry_failures();

 private:
  mutable std::mutex mutex_;
  std::vector<BrickKey> wanted_;
  glm::dvec3 eye_{0};
  bool eye_has_moved_ = false;
  std::set<BrickKey> under_way_;
  std::map<BrickKey, std::string> failures_;
  std::set<BrickKey> given_up_;  // those of them that wait for retry_failures
};

}  // namespace voxloupe
