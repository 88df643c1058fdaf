#pragma once

#include "core/io/bytes/file.hpp"
#include "core/io/load.hpp"

namespace voxloupe {

enum class Writers { None, Some, Unknown };

/// The places that a volume is read from.
struct WatchedPaths {
  std::vector<io::Path> files;
  std::vector<io::Path> folders;  // of slices, to which more may be added

  /// The files, and the slices that the folders hold now.
  std::vector<io::Path> all_files() const;
  bool is_one_file() const { return files.size() == 1 && folders.empty(); }
  /// Whether any program has one of them open or mapped for writing. Only a file's owner may ask, and only of a local
  /// file: NFS says that there is a writer whether or not there is.
  Writers writers() const;
};

/// Those of a volume that was read from `path`, which is a folder of slices if `is_folder`.
WatchedPaths watched_paths(const io::Path& path, bool is_folder, const std::string& format, const Origin& origin);

/// DICOM files often have no ending, or one of digits.
bool may_be_slice(const io::Path& name);

}  // namespace voxloupe
