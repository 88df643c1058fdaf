#include "viewer/live/file_events.hpp"

#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/io/load.hpp"
#include "core/support/error.hpp"

namespace voxloupe {
namespace {

constexpr std::uint32_t kNameEvents = IN_CREATE | IN_DELETE | IN_MOVE;
constexpr std::uint32_t kWriteEvents = IN_MODIFY | IN_CLOSE_WRITE;
constexpr int kMostLinks = 8;  // one inside another

}  // namespace

FileEvents::FileEvents() : events_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
  if (events_.get() < 0) fail("the limit fs.inotify.max_user_instances is reached");
}

FileEvents::Interest* FileEvents::add(const io::Path& path, std::uint32_t mask) {
  const int watch = inotify_add_watch(events_.get(), path.c_str(), mask | IN_MASK_ADD);
  if (watch < 0 && errno == ENOSPC) fail("the limit fs.inotify.max_user_watches is reached");
  return watch < 0 ? nullptr : &interests_[watch];
}

/// Watches each name on the way, so that a folder that is made again, or a link that is turned, is noticed.
io::Path FileEvents::follow(const io::Path& path, int links_left) {
  io::Path reached = "/";
  for (const io::Path& name : path.relative_path()) {
    if (name.empty() || name == "." || name == "..") {
      if (name == "..") reached = reached.parent_path();
      continue;
    }
    if (Interest* folder = add(reached, kNameEvents)) folder->names.insert(name);
    std::error_code no_link;
    const io::Path target = std::filesystem::read_symlink(reached / name, no_link);
    reached = no_link || links_left == 0 ? reached / name : follow(reached / target, links_left - 1);
  }
  return reached;
}

void FileEvents::watch(const WatchedPaths& places) {
  const std::map<int, Interest> before = std::exchange(interests_, {});
  for (const io::Path& file : places.files) {
    const io::Path real = follow(file, kMostLinks);
    add(real, kWriteEvents | IN_ATTRIB);
    if (Interest* folder = add(real.parent_path(), kNameEvents)) folder->holds_file = true;
  }
  for (const io::Path& path : places.folders) {
    if (Interest* folder = add(follow(path, kMostLinks), kNameEvents | kWriteEvents)) folder->holds_slices = true;
  }
  for (const auto& [watch, interest] : before) {
    if (!interests_.contains(watch)) inotify_rm_watch(events_.get(), watch);
  }
}

FileEvents::Change FileEvents::take() {
  Change greatest = Change::None;
  alignas(inotify_event) std::array<char, 16384> buffer{};
  for (ssize_t length = 0; (length = read(events_.get(), buffer.data(), buffer.size())) > 0;) {
    for (const char* at = buffer.data(); at < buffer.data() + length;) {
      const auto& event = *reinterpret_cast<const inotify_event*>(at);
      at += sizeof event + event.len;
      if ((event.mask & IN_Q_OVERFLOW) != 0) greatest = Change::Written;
      const auto found = interests_.find(event.wd);
      if (found == interests_.end()) continue;
      const Interest& interest = found->second;
      if (event.len == 0 || interest.names.contains(event.name) ||
          (interest.holds_slices && may_be_slice(event.name))) {
        greatest =
            std::max(greatest, (event.mask & (kWriteEvents | IN_CREATE)) != 0 ? Change::Written : Change::Replaced);
      } else if (interest.holds_file && has_volume_ending(event.name)) {
        greatest = std::max(greatest, Change::Nearby);
      }
    }
  }
  return greatest;
}

}  // namespace voxloupe
