#pragma once

#include <map>
#include <set>

#include "viewer/live/watched_paths.hpp"

namespace voxloupe {

/// What the kernel says of changes to some files, and to the names and links that lead to them.
class FileEvents {
 public:
  /// In rising order. Nearby is a new name beside a file. After Replaced, a file that was open is still whole.
  enum class Change { None, Nearby, Replaced, Written };

  FileEvents();

  /// Follows the paths as they resolve now. Throws Error where the system allows no more watches.
  void watch(const WatchedPaths& places);
  /// The greatest change since the last call. It does not wait.
  Change take();
  int descriptor() const { return events_.get(); }

 private:
  struct Interest {
    std::set<std::string> names;  // in a folder that is on the way
    bool holds_file = false;
    bool holds_slices = false;
  };

  Interest* add(const io::Path& path, std::uint32_t mask);
  io::Path follow(const io::Path& path, int links_left);

  io::Descriptor events_;
  std::map<int, Interest> interests_;
};

}  // namespace voxloupe
