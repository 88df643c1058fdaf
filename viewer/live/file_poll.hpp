#pragma once

#include <array>

#include "core/support/clock.hpp"
#include "viewer/live/file_events.hpp"

namespace voxloupe {

/// Finds changes on network file systems, where the kernel knows nothing of other machines' writes, by comparing the
/// files' sizes and times. Where all files are local, it does nothing.
class FilePoll {
 public:
  /// Notes the files as they are now.
  void watch(const WatchedPaths& places);
  bool is_needed() const { return places_.has_value(); }
  /// Looks at the files, and gives the change since the last look.
  FileEvents::Change take();
  /// When to look next. Many files or a slow server put it off, so that looking takes a small share of the time.
  Clock::time_point due() const { return due_; }
  /// Whether the server keeps times in whole seconds, as sshfs does. A second write within one then does not show.
  bool is_coarse() const { return is_needed() && seen_.is_coarse; }

 private:
  using Stamps = std::map<io::Path, std::array<std::int64_t, 3>>;
  struct Look {
    Stamps files;
    Stamps folders;  // that hold them
    bool is_coarse = false;
  };

  Look look();

  std::optional<WatchedPaths> places_;
  Look seen_;
  Clock::time_point due_ = Clock::time_point::max();
};

}  // namespace voxloupe
