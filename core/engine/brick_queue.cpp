#include "core/engine/brick_queue.hpp"

namespace voxloupe {

void BrickQueue::want(const std::vector<BrickKey>& keys, bool replaces, glm::dvec3 eye) {
  const std::scoped_lock lock(mutex_);
  if (replaces) wanted_.clear();
  wanted_.insert(wanted_.end(), keys.begin(), keys.end());
  eye_has_moved_ |= std::exchange(eye_, eye) != eye;
}

bool BrickQueue::eye_has_moved() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(eye_has_moved_, false);
}

bool BrickQueue::load_batch(const BrickSource& source, const std::function<Outcomes(std::span<const BrickKey>)>& load) {
  std::unique_lock lock(mutex_);
  std::vector<BrickKey> soon = wanted_;
  std::erase_if(soon, [&](BrickKey key) { return under_way_.contains(key) || given_up_.contains(key); });
  if (soon.empty()) return false;
  source.sort(soon, eye_);
  const std::span batch(soon.data(), source.batch_size(soon));
  under_way_.insert(batch.begin(), batch.end());
  lock.unlock();

  const auto arrive = [&] {
    lock.lock();
    for (const BrickKey key : batch) under_way_.erase(key);
  };
  Outcomes outcomes;
  try {
    source.prefetch(soon, batch.size());
    outcomes = load(batch);
  } catch (const std::exception&) {
    arrive();
    throw;
  }
  arrive();
  for (const auto& [key, failure] : outcomes) {
    failures_.erase(key);
    if (failure.empty()) continue;
    failures_[key] = failure;
    given_up_.insert(key);
  }
  std::erase_if(wanted_, [&](BrickKey key) { return outcomes.contains(key) && !failures_.contains(key); });
  return !outcomes.empty();
}

std::string BrickQueue::failure_of(BrickKey key) const {
  const std::scoped_lock lock(mutex_);
  const auto found = failures_.find(key);
  return found == failures_.end() ? "" : found->second;
}

void BrickQueue::retry_failures() {
  const std::scoped_lock lock(mutex_);
  given_up_.clear();
}

}  // namespace voxloupe
