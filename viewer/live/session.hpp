#pragma once

#include "viewer/live/inbox.hpp"

namespace voxloupe {

/// Answers one program's messages until it leaves, is refused, or a stop is requested. `heard` is called for each
/// message.
void serve_program(int socket, Inbox& inbox, const std::stop_token& stop, const std::function<void()>& heard);

/// Answers a program's first message with why it cannot be served. It needs no memory.
void turn_away(int socket, const std::exception& cause) noexcept;

}  // namespace voxloupe
