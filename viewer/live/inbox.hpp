#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "core/support/clock.hpp"
#include "viewer/live/intake.hpp"
#include "viewer/state/feed.hpp"

namespace voxloupe {

/// Between the programs and the window. It keeps the latest parcel of each name, and a thread of its own takes that in
/// once the window has collected the one before. So neither side waits for the other, and nothing queues.
class Inbox {
 public:
  struct Mail {
    std::vector<Arrival> arrivals;  // the earliest first
    std::string failure;            // the latest, if any
    std::map<std::string, Feed> feeds;
    std::vector<std::shared_ptr<const void>> forgotten;  // to be freed where that holds nobody up
    bool busy = false;                                   // more is on its way
  };

  /// `wake` is called, from any thread, when there is mail.
  Inbox(std::shared_ptr<const SharedEngine> engine, std::function<void()> wake);

  /// Throws Error where there is no room for such a volume.
  void admit(const Volume& volume);
  /// The program counts as connected while `sender` lasts.
  void post(Parcel parcel, std::weak_ptr<const void> sender);
  void sender_left() const { wake_(); }
  /// Has the window told why a push has failed. It needs no memory.
  void report(const std::exception& error) noexcept;

  /// Forgets the names that are not `shown`, and have nothing on its way.
  Mail collect(const std::set<std::string>& shown);

  std::shared_ptr<Engine> engine() const { return engine_->started(); }

 private:
  struct Entry {
    std::optional<Parcel> latest;
    std::uint64_t turn = 0;  // since when a parcel has waited
    bool taking = false;
    std::optional<Arrival> arrival;
    Intake intake;  // the thread's own

    double bytes = 0;
    std::weak_ptr<const void> sender;
    Feed feed;
    Clock::time_point posted, counted_from;
    int counted = 0;
  };

  Entry* next();
  void work(const std::stop_token& stop);
  void take_in(Entry& entry, std::unique_lock<std::mutex>& lock, const std::stop_token& stop);
  void trim(std::unique_lock<std::mutex>& lock);

  std::shared_ptr<const SharedEngine> engine_;
  std::function<void()> wake_;
  std::mutex mutex_;  // for all from here to the thread
  std::condition_variable_any changed_;
  std::map<std::string, std::shared_ptr<Entry>> entries_;
  std::array<char, 256> failure_{};
  std::uint64_t turns_ = 0;
  std::uint64_t revision_ = 0;
  std::jthread thread_;
};

}  // namespace voxloupe
