#pragma once

#include "viewer/control/loading.hpp"
#include "viewer/live/listener.hpp"
#include "viewer/state/workspace.hpp"

namespace voxloupe {

/// What the controller has while it listens.
class Pushes {
 public:
  Pushes(const std::shared_ptr<SharedEngine>& engine, const std::function<void()>& wake, OpenRequest request,
         std::optional<std::size_t> history_bytes)
      : inbox(engine, wake, history_bytes), listener(inbox), first(std::move(request)) {}

  Inbox inbox;
  Listener listener;
  OpenRequest first;
  std::map<std::string, DataId> names;
  std::map<std::string, std::pair<std::uint64_t, Message>> told;  // each name's first bad push, and the notice of it
};

}  // namespace voxloupe
