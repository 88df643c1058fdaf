#pragma once

#include <poll.h>
#include <sys/eventfd.h>

#include <array>
#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>

#include "core/io/bytes/file.hpp"
#include "core/support/error.hpp"

namespace voxloupe {

/// Lets a thread sleep on a descriptor, and still be stopped at once.
class Waiter {
 public:
  using Timeout = std::optional<std::chrono::milliseconds>;

  explicit Waiter(const std::stop_token& stop) : on_stop_(stop, [this] { eventfd_write(stopped_.get(), 1); }) {
    if (stopped_.get() < 0) fail("{}", io::system_cause());
  }

  /// Whether `descriptor` can be read; -1 never can. Throws Cancelled once a stop has been requested.
  bool wait(int descriptor, Timeout timeout = {}) const {
    std::array<pollfd, 2> wanted{{{descriptor, POLLIN}, {stopped_.get(), POLLIN}}};
    while (poll(wanted.data(), wanted.size(), timeout ? std::max(int(timeout->count()), 0) : -1) < 0) {
      if (errno != EINTR) fail("{}", io::system_cause());
    }
    if (wanted[1].revents != 0) throw Cancelled();
    return wanted[0].revents != 0;
  }

 private:
  io::Descriptor stopped_{eventfd(0, EFD_CLOEXEC)};
  std::stop_callback<std::function<void()>> on_stop_;
};

}  // namespace voxloupe
