#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "core/support/clock.hpp"
#include "viewer/live/push_history.hpp"
#include "viewer/state/feed.hpp"

namespace voxloupe {

/// Between the programs and the window. A thread of its own takes each name's parcels into its history, and hands the
/// window the push that it wants once it has collected the one before. So neither side waits for the other. Where the
/// thread falls behind, some pushes leave only their figures.
class Inbox {
 public:
  struct Mail {
    std::vector<Arrival> arrivals;  // the earliest first
    std::string failure;            // the latest, if any
    std::map<std::string, Feed> feeds;
    Pausing pausing;
    std::vector<std::shared_ptr<const void>> forgotten;  // to be freed where that holds nobody up
    bool busy = false;                                   // more is on its way
  };

  /// `wake` is called, from any thread, when there is mail. The histories may take `history_bytes` together; by default
  /// 1 GiB, or a quarter of the back end's memory if that is less.
  Inbox(std::shared_ptr<const SharedEngine> engine, std::function<void()> wake,
        std::optional<std::size_t> history_bytes = {});

  bool keeps_history() const { return history_bytes_ != 0; }

  /// Throws Error where there is no room for such a volume.
  void admit(const Volume& volume);
  /// The program counts as connected while `sender` lasts.
  void post(Parcel parcel, std::weak_ptr<const void> sender);
  void sender_left() const { wake_(); }
  /// Has the window told why a push has failed. It needs no memory.
  void report(const std::exception& error) noexcept;

  /// Forgets the names that are not `shown`, and have nothing on its way.
  Mail collect(const std::set<std::string>& shown);

  /// As PushHistory has these two.
  void pin(const std::string& name, std::optional<std::uint64_t> push);
  PushHistory::Kept kept(const std::string& name);

  /// Has a name's latest push, and those of its shape that follow, taken with their likelier_axes.
  void put_channels_first(const std::string& name);

  /// Lets the programs that wait go on: for good, or if they stay `paused`, as far as their next pausable push.
  void resume(bool paused);
  void pause();
  void pause_at_first_bad(bool wanted);

  std::shared_ptr<Engine> engine() const { return engine_->started(); }

 private:
  static constexpr std::size_t kUsualHistoryBytes = std::size_t{1} << 30;

  struct Entry {
    std::map<std::uint64_t, Parcel> waiting;  // by the pushes' ids
    PushHistory history;
    VoxelLayout layout;  // of the run
    int frames = 0;
    bool pausable = false;
    bool channels_first = false;
    bool taking = false;
    std::optional<Arrival> arrival;
    Intake intake;  // the thread's own

    double bytes = 0;
    std::weak_ptr<const void> sender;
    Feed feed;
    Clock::time_point posted, counted_from;
    int counted = 0;

    bool has_news() const { return history.wanted() != 0 && history.wanted() != feed.shown; }
  };

  /// What is freed outside the lock.
  using Garbage = std::vector<std::shared_ptr<const void>>;

  void count_rate(Entry& entry);
  void start_over(Entry& entry);
  void thin_waiting(Entry& entry, Garbage& garbage);
  void release_programs();

  // The thread: inbox_thread.cpp.
  Entry* next();
  void work(const std::stop_token& stop);
  void take_in(Entry& entry, std::unique_lock<std::mutex>& lock, const std::stop_token& stop);
  void fit_budget(Garbage& garbage);
  void present(Entry& entry, std::unique_lock<std::mutex>& lock);
  void trim(std::unique_lock<std::mutex>& lock);

  std::shared_ptr<const SharedEngine> engine_;
  std::function<void()> wake_;
  const std::optional<std::size_t> history_bytes_;

  std::mutex mutex_;  // for all from here to the thread
  std::condition_variable_any changed_;
  std::map<std::string, std::shared_ptr<Entry>> entries_;
  std::array<char, 256> failure_{};
  std::optional<std::size_t> budget_ = history_bytes_;  // known once the back end has started
  Garbage garbage_;                                     // for the window to free
  Pausing pausing_;
  std::vector<std::weak_ptr<const std::function<void()>>> stopped_;  // as Parcel::resume
  std::uint64_t pushes_ = 0;
  std::uint64_t revision_ = 0;
  std::jthread thread_;
};

}  // namespace voxloupe
