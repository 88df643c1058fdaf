#pragma once

#include <algorithm>
#include <atomic>
#include <list>
#include <memory>
#include <mutex>

namespace voxloupe {

/// Keeps the values of the last few keys. Threads that want the same key share one making of it; others do not wait.
template <class Key, class Value>
class Cache {
 public:
  explicit Cache(std::size_t capacity) : capacity_(capacity) {}

  /// `make` returns a shared_ptr to the value.
  template <class Make>
  std::shared_ptr<Value> get(const Key& key, Make make) {
    const std::shared_ptr<Slot> slot = find_slot(key);
    const std::scoped_lock lock(slot->making);
    if (!slot->value) slot->value = make();
    slot->made = true;
    return slot->value;
  }

  /// The value, where `get` would return at once; otherwise null.
  std::shared_ptr<Value> find(const Key& key) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(slots_, [&](const auto& slot) { return slot->made && slot->key == key; });
    return found == slots_.end() ? nullptr : (*found)->value;
  }

  bool has(const Key& key) { return find(key) != nullptr; }

  template <class Predicate>
  bool has_any(Predicate wanted) {
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(slots_, [&](const auto& slot) { return slot->made && wanted(slot->key); });
  }

  /// Asks about each value's key once, the latest used first. A value that is in use, or still being made, stays:
  /// dropping it would free nothing, and lose the work.
  template <class Predicate>
  void drop_if(Predicate unwanted) {
    Slots dropped;  // outside the lock, since freeing a texture waits for the GPU
    const std::scoped_lock lock(mutex_);
    for (auto next = slots_.begin(); next != slots_.end();) {
      const auto at = next++;
      const Slot& slot = **at;
      if (slot.made && unwanted(slot.key) && slot.value.use_count() <= 1) dropped.splice(dropped.end(), slots_, at);
    }
  }

 private:
  struct Slot {
    explicit Slot(Key wanted) : key(std::move(wanted)) {}
    Key key;
    std::mutex making;
    std::shared_ptr<Value> value;
    std::atomic<bool> made = false;
  };

  using Slots = std::list<std::shared_ptr<Slot>>;

  std::shared_ptr<Slot> find_slot(const Key& key) {
    Slots dropped;
    const std::scoped_lock lock(mutex_);
    const auto found = std::find_if(slots_.begin(), slots_.end(), [&](const auto& slot) { return slot->key == key; });
    if (found != slots_.end()) {
      slots_.splice(slots_.begin(), slots_, found);
    } else {
      slots_.push_front(std::make_shared<Slot>(key));
      if (slots_.size() > capacity_) dropped.splice(dropped.end(), slots_, std::prev(slots_.end()));
    }
    return slots_.front();
  }

  std::size_t capacity_;
  std::mutex mutex_;
  Slots slots_;  // the latest used first
};

}  // namespace voxloupe
