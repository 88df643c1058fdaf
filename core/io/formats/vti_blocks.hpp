#pragma once

#include "core/io/bytes/stream.hpp"

namespace voxloupe::io {

/// How a .vti file frames the bytes of each array.
struct VtiFraming {
  bool big_endian = false;
  bool wide_sizes = false;  // of 64 bits instead of 32
  std::string compressor;   // as a keyword; empty for none
};

/// The `bytes` bytes of an array, from the stream of its sizes and its plain or compressed data.
StreamPtr unframed(StreamPtr framed, const VtiFraming& framing, std::uint64_t bytes);

}  // namespace voxloupe::io
