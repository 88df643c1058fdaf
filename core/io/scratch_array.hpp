#pragma once

#include "core/io/stored_array.hpp"

namespace voxloupe::io {

/// An array that is unpacked into a temporary file, and not into memory. The file has no name, so it goes with the
/// volume, however the process ends.
class ScratchArray {
 public:
  /// Null unless LoadOptions::scratch_folder is set and the array is large. Otherwise the volume reads from it, so all
  /// of the array must then be written. Call take_shape first.
  static std::shared_ptr<ScratchArray> take_if_wanted(Reading& reading, const StoredArray& array);

  explicit ScratchArray(const Path& folder);

  /// Any thread may call these.
  void write(std::uint64_t offset, std::span<const std::byte> bytes) const;
  void read(std::uint64_t offset, std::span<std::byte> out) const;

 private:
  Path folder_;
  Descriptor file_;
};

}  // namespace voxloupe::io
