#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "core/io/bytes/file.hpp"

namespace voxloupe::io {

/// Takes the next bytes of a file.
using Sink = std::function<void(std::span<const std::byte>)>;

inline std::span<const std::byte> bytes_of(std::string_view text) { return std::as_bytes(std::span(text)); }

/// Throws the Error that write_whole would begin with, so that a bad path is known before the work.
void check_writable(const Path& path);

/// Files that appear together or not at all. Each is hidden until `commit`, and is removed if that never comes. A link
/// is written through.
class OutputFiles {
 public:
  OutputFiles();
  ~OutputFiles();

  /// Writes what `produce` gives its sink.
  void add(const Path& path, const std::function<void(const Sink&)>& produce);
  /// Gives the files their names, in the order of adding. A signal ends the process before that, or after.
  void commit();

 private:
  class PartFile;
  std::vector<std::unique_ptr<PartFile>> parts_;
};

/// The same for one file.
void write_whole(const Path& path, const std::function<void(const Sink&)>& produce);

/// A folder that appears whole or not at all. It is hidden until `commit`, and is removed if that never comes. A link
/// is written through. Its Errors leave out its name.
class OutputFolder {
 public:
  explicit OutputFolder(const Path& path);
  OutputFolder(const OutputFolder&) = delete;
  ~OutputFolder();

  /// Where its files can be read until then.
  const Path& hidden_path() const { return hidden_; }
  /// Writes a file, and the folders on the way to it. Any thread may call it.
  void add(const Path& name, std::span<const std::byte> bytes) const;
  /// Gives it its name, and removes the folder that had that name, with all that is in it.
  void commit() const;

 private:
  Path target_;
  Path hidden_;
};

/// For a process that is about to end: removes the hidden files, and makes all writers, and a second call, wait for
/// good.
void abandon_writes();

}  // namespace voxloupe::io
