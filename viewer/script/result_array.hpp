#pragma once

#include "core/backend/backend.hpp"
#include "viewer/script/wire.hpp"

namespace voxloupe::script {

/// The array that a call returns, in memory that the script maps too. A connection uses that again for its next call,
/// since new pages would take longer than a picture does.
class ResultArray {
 public:
  /// Gives the result its type and shape, slowest first, and returns the place for its values.
  std::byte* allocate(ScalarType type, std::vector<std::size_t> shape);
  /// uint8 of (height, width, 4).
  std::span<std::uint32_t> allocate_picture(glm::ivec2 size);
  void set(std::vector<std::size_t> shape, std::span<const float> values);

  /// Sends a reply, and with it the array if one has been allocated since the last.
  void send_with(int socket, Json reply);

 private:
  io::Descriptor unsent_;  // the memory's file, until the script has it
  Buffer memory_;
  std::size_t capacity_ = 0;
  Json description_;
};

}  // namespace voxloupe::script
