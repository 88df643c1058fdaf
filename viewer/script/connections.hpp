#pragma once

#include <sys/eventfd.h>

#include <condition_variable>
#include <thread>

#include "core/engine/shared_engine.hpp"
#include "core/support/clock.hpp"
#include "viewer/script/result_array.hpp"

namespace voxloupe::script {

/// One call, between its connection's thread and the controller's.
struct Request {
  Json message;
  std::optional<Volume> array;
  std::shared_ptr<ResultArray> result_array;
  std::atomic<bool> abandoned = false;  // the script has closed the connection, as it does on Ctrl+C
  Json reply;
  io::Descriptor replied{eventfd(0, EFD_CLOEXEC)};

  /// It does not wait for the script.
  void answer(Json text) {
    reply = std::move(text);
    eventfd_write(replied.get(), 1);
  }
};

/// The script's connections. Each comes as a descriptor through the socket that is standard input, and has a thread
/// that reads its calls and writes their replies.
class Connections {
 public:
  /// `wake` is called, from any thread, when a request has come or has been abandoned, and when the script has ended.
  Connections(std::shared_ptr<SharedEngine> engine, std::function<void()> wake);

  /// The requests that have come. Where there is none, it waits for one until the deadline.
  std::vector<std::shared_ptr<Request>> take(Clock::time_point deadline = {});
  bool script_has_ended() const { return ended_; }

 private:
  void accept(const std::stop_token& stop);
  void serve(int socket);
  /// Returns the reply.
  Json hand_over(int socket, const std::shared_ptr<Request>& request);

  std::shared_ptr<SharedEngine> engine_;
  std::function<void()> wake_;
  std::mutex mutex_;  // for `waiting_`
  std::condition_variable arrived_;
  std::vector<std::shared_ptr<Request>> waiting_;
  std::atomic<bool> ended_ = false;
  std::jthread thread_;
};

}  // namespace voxloupe::script
