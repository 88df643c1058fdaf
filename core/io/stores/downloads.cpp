#include "core/io/stores/downloads.hpp"

#include <algorithm>
#include <condition_variable>
#include <cstdlib>
#include <map>
#include <mutex>
#include <random>
#include <thread>

#include "core/io/bytes/text.hpp"
#include "core/io/load.hpp"
#include "core/support/clock.hpp"
#include "core/support/failure.hpp"
#include "core/volume/chunk_cache.hpp"

namespace voxloupe {
namespace io {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kKeptForWaiters = 4;  // of kMostRunning, so that stalled prefetches hold up no read
constexpr std::size_t kMostDownloads = 4096;
constexpr int kMostAttempts = 5;
constexpr int kMostRedirects = 8;
constexpr auto kFirstPause = 100ms;  // before trying again; it doubles
constexpr auto kUnclaimedLife = 5s;  // of a prefetched reply whose room is wanted

std::chrono::seconds http_timeout() {
  const char* setting = std::getenv("VOXLOUPE_HTTP_TIMEOUT");
  return std::chrono::seconds(
      std::clamp<std::int64_t>(to_integer(setting != nullptr ? setting : "").value_or(10), 1, 3600));
}

struct Download {
  enum class State { Queued, Running, Done };

  HttpRequest request;
  std::string url = request.url;  // after redirects
  State state = State::Queued;
  Clock::time_point due = Clock::now();  // when it may start; or when it was done
  Clock::time_point first_started{};
  int attempts = 0;
  int redirects = 0;
  int waiters = 0;
  bool dropped = false;
  std::vector<std::function<void(const HttpReply&)>> callbacks;
  HttpReply reply;

  std::size_t held_bytes() const { return state == State::Done && reply.body ? reply.body->size() : 0; }
};

class Downloader {
 public:
  HttpReply get(const HttpRequest& request, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    const std::shared_ptr<Download> download = find_or_add(request);
    ++download->waiters;
    transfers_->wake();
    const auto is_done = [&] { return download->state == Download::State::Done; };
    changed_.wait(lock, stop, [&] { return is_done() || abandoned_; });
    download->dropped = --download->waiters == 0;
    if (is_done()) forget(*download);
    transfers_->wake();
    if (!is_done()) throw Cancelled();
    if (download->reply.status == 0) fail("{}", download->reply.failure);
    return download->reply;
  }

  void prefetch(const HttpRequest& request, std::function<void(const HttpReply&)> then) {
    std::unique_lock lock(mutex_);
    if (downloads_.size() >= kMostDownloads && !downloads_.contains(request)) return;
    const std::shared_ptr<Download> download = find_or_add(request);
    transfers_->wake();
    if (!then) return;
    if (download->state != Download::State::Done) return download->callbacks.push_back(std::move(then));
    lock.unlock();
    then(download->reply);
  }

  void drop(const std::string& url_start) {
    const std::scoped_lock lock(mutex_);
    for (auto& [request, download] : downloads_) {
      if (download->waiters == 0 && request.url.starts_with(url_start)) download->dropped = true;
    }
    if (transfers_) transfers_->wake();
  }

  void abandon() {
    const std::scoped_lock lock(mutex_);
    abandoned_ = true;
    changed_.notify_all();
    if (transfers_) transfers_->wake();
  }

  /// Never destroyed, since sources may outlive the other statics.
  static Downloader& shared() {
    static auto& downloader = *new Downloader;
    return downloader;
  }

 private:
  std::shared_ptr<Download> find_or_add(const HttpRequest& request) {
    if (abandoned_) throw Cancelled();
    if (!transfers_) transfers_ = std::make_unique<Transfers>(timeout_);
    if (!thread_.joinable()) {
      thread_ = std::thread([this] { serve(); });
      // The thread must be out of the TLS library before that cleans up.
      std::atexit([] {
        shared().abandon();
        shared().thread_.join();
      });
    }
    auto found = downloads_.find(request);
    if (found == downloads_.end()) found = downloads_.emplace(request, std::make_shared<Download>(request)).first;
    found->second->dropped = false;
    return found->second;
  }

  void forget(const Download& download) {
    const auto found = downloads_.find(download.request);
    if (found != downloads_.end() && found->second.get() == &download) downloads_.erase(found);
  }

  void serve() {
    std::unique_lock lock(mutex_);
    while (!abandoned_) {
      try {
        const std::chrono::milliseconds longest = start_due();
        lock.unlock();
        auto ended = transfers_->advance(longest);
        lock.lock();
        for (auto& [tag, reply] : ended) settle(running_.extract(tag).mapped(), std::move(reply), lock);
      } catch (const std::exception& error) {
        if (!lock) lock.lock();
        fail_all(sentence_of(error));
      }
    }
  }

  void fail_all(const char* cause) {
    for (const auto& [tag, download] : std::exchange(running_, {})) transfers_->cancel(tag);
    for (const auto& [request, download] : std::exchange(downloads_, {})) {
      if (std::exchange(download->state, Download::State::Done) != Download::State::Done)
        download->reply = {.failure = cause};
    }
    changed_.notify_all();
  }

  /// Lets go of what nobody wants, and returns whether there is room for more prefetched replies.
  bool make_room() {
    std::size_t held = 0;
    for (const auto& [request, download] : downloads_) held += download->held_bytes();
    const std::size_t most = chunk_cache_limit() / 4;
    const bool crowded = held > most || downloads_.size() > kMostDownloads / 2;
    const Clock::time_point stale = Clock::now() - kUnclaimedLife;
    std::erase_if(downloads_, [&](const auto& entry) {
      const Download& download = *entry.second;
      const bool unclaimed = crowded && download.state == Download::State::Done && download.due < stale;
      if (download.waiters > 0 || !(download.dropped || unclaimed)) return false;
      held -= download.held_bytes();
      transfers_->cancel(&download);
      running_.erase(&download);
      return true;
    });
    return held <= most;
  }

  /// Starts those that somebody waits for, and then the oldest. Returns how long nothing more needs to be done.
  std::chrono::milliseconds start_due() {
    const bool has_room = make_room();
    const Clock::time_point now = Clock::now();
    Clock::duration longest = downloads_.empty() ? 1h : Clock::duration(250ms);
    std::vector<std::shared_ptr<Download>> due;
    for (const auto& [request, download] : downloads_) {
      if (download->state != Download::State::Queued || (download->waiters == 0 && !has_room)) continue;
      if (download->due <= now) due.push_back(download);
      if (download->due > now) longest = std::min(longest, download->due - now);
    }
    const auto last = due.begin() + std::ptrdiff_t(std::min(due.size(), kMostRunning - running_.size()));
    std::ranges::partial_sort(due, last, {}, [](const auto& one) { return std::pair(one->waiters == 0, one->due); });
    for (const std::shared_ptr<Download>& download : std::span(due.begin(), last)) {
      if (download->waiters == 0 && running_.size() >= kMostRunning - kKeptForWaiters) break;
      if (download->attempts == 0) download->first_started = now;
      running_[download.get()] = download;
      download->state = Download::State::Running;
      transfers_->start(download.get(), {download->url, download->request.range, download->request.most});
    }
    return std::chrono::ceil<std::chrono::milliseconds>(longest);
  }

  /// Prepares a redirect or another attempt, and returns whether there is to be one.
  bool requeue(Download& download, HttpReply& reply) {
    if (reply.status / 100 == 3 && !reply.redirect.empty()) {
      if (!same_origin(download.url, reply.redirect)) {
        reply = {.failure =
                     fmt::format("the server points to another place, {}, which is read only if you open that address",
                                 reply.redirect)};
      } else if (++download.redirects > kMostRedirects) {
        reply = {.failure = "the server's redirects go round in a loop"};
      } else {
        download.url = reply.redirect;
        return true;
      }
    }
    const bool busy = reply.status == 408 || reply.status == 429 || (reply.status / 100 == 5 && reply.status != 501);
    const bool has_time_left = download.attempts == 0 || Clock::now() - download.first_started < 2 * timeout_;
    if (!(reply.transient || busy) || !has_time_left || reply.retry_after > 2 * timeout_) return false;
    if (++download.attempts == kMostAttempts) return false;
    // The random part keeps requests that failed together from coming back together.
    const double share = std::uniform_real_distribution(1.0, 1.5)(random_) * (1 << (download.attempts - 1));
    download.due = Clock::now() + reply.retry_after + std::chrono::duration_cast<Clock::duration>(kFirstPause * share);
    return true;
  }

  void settle(const std::shared_ptr<Download>& download, HttpReply reply, std::unique_lock<std::mutex>& lock) {
    if (requeue(*download, reply)) {
      download->state = Download::State::Queued;
      return;
    }
    // These come first, so that a waiter finds what they prefetch.
    while (!download->callbacks.empty()) {
      auto callbacks = std::exchange(download->callbacks, {});
      lock.unlock();
      for (const auto& callback : callbacks) callback(reply);
      callbacks.clear();
      lock.lock();
    }
    download->reply = std::move(reply);
    download->state = Download::State::Done;
    download->due = Clock::now();
    if (download->reply.status / 100 != 2 && download->reply.status / 100 != 4) forget(*download);
    changed_.notify_all();
  }

  std::chrono::seconds timeout_ = http_timeout();
  std::mutex mutex_;  // for all below
  std::condition_variable_any changed_;
  std::unique_ptr<Transfers> transfers_;
  std::map<HttpRequest, std::shared_ptr<Download>> downloads_;
  std::map<const void*, std::shared_ptr<Download>> running_;
  std::minstd_rand random_;
  std::thread thread_;
  bool abandoned_ = false;
};

}  // namespace

HttpReply download(const HttpRequest& request, const std::stop_token& stop) {
  return Downloader::shared().get(request, stop);
}

void prefetch_download(const HttpRequest& request, std::function<void(const HttpReply&)> then) {
  Downloader::shared().prefetch(request, std::move(then));
}

void drop_prefetches(const std::string& url_start) { Downloader::shared().drop(url_start); }

}  // namespace io

void abandon_downloads() { io::Downloader::shared().abandon(); }

}  // namespace voxloupe
