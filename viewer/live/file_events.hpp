#pragma once

#include <map>
#include <set>

#include "viewer/live/waiter.hpp"

namespace voxloupe {

/// The places that a volume is read from.
struct Whereabouts {
  std::vector<io::Path> files;
  std::vector<io::Path> folders;  // of slices, to which more may be added

  /// The files, and the slices that the folders hold now.
  std::vector<io::Path> all_files() const;
  bool is_one_file() const { return files.size() == 1 && folders.empty(); }
  bool operator==(const Whereabouts&) const = default;
};

/// What the kernel says of changes to some files, and to the names and links that lead to them.
class FileEvents {
 public:
  /// In rising order. Nearby is a new name beside a file. After Replaced, a file that was open is still whole.
  enum class Change { None, Nearby, Replaced, Written };

  FileEvents();

  /// Follows the paths as they resolve now. Throws Error where the system allows no more watches.
  void watch(const Whereabouts& places);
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

enum class Writers { None, Some, Unknown };

/// Whether any program has the file open or mapped for writing. Only a file's owner may ask, and only of a local
/// file: NFS says that there is a writer whether or not there is.
Writers writers_of(const io::Path& file);

}  // namespace voxloupe
