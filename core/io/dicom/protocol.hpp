#pragma once

#include <cstdint>

namespace voxloupe::io::dicom {

// GDCM aborts on some damaged files, so it runs in processes of its own: voxloupe-dicom. See workers/channel.hpp.

enum class Task : std::uint32_t {
  /// One Reply with a line of "Keyword=value" for each attribute. An item of a sequence lies between the lines
  /// "Keyword{" and "}". It is empty for a file that is whole but holds no image.
  Describe,
  /// One Reply for each frame: stored values of the PixelType that Describe gave, with a pixel's samples together.
  Decode,
};

/// Followed by the file's path.
struct Request {
  Task task;
  std::uint32_t first_frame;
  std::uint32_t frames;
  std::uint32_t path_bytes;
};

}  // namespace voxloupe::io::dicom
