#pragma once

#include "viewer/live/inbox.hpp"

namespace voxloupe {

/// The user's socket. Each program that connects has a thread, so that none waits for another.
class Listener {
 public:
  /// Throws Error where another viewer listens, or the socket cannot be made private.
  explicit Listener(Inbox& inbox);
  ~Listener();

  const io::Path& path() const { return path_; }

 private:
  void accept_programs(Inbox& inbox, const std::stop_token& stop);

  io::Path path_;
  io::Descriptor lock_;  // tells a viewer that lives from a socket that one has left behind
  io::Descriptor socket_;
  std::jthread thread_;
};

}  // namespace voxloupe
