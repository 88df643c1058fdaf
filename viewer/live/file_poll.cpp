#include "viewer/live/file_poll.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <algorithm>

namespace voxloupe {
namespace {

constexpr std::chrono::seconds kPollPause{1};
constexpr int kPausePerLook = 10;
constexpr std::int64_t kNanosecondsPerSecond = 1'000'000'000;

/// Clusters have too many kinds of file system to list, and polling one that is local after all does no harm.
bool is_local(const io::Path& path) {
  constexpr std::uint32_t kZfs = 0x2FC12FC1, kBcachefs = 0xCA451A4E, kNtfs3 = 0x7366746E;
  constexpr auto kLocal = std::to_array<std::uint32_t>(
      {EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC, F2FS_SUPER_MAGIC, TMPFS_MAGIC, RAMFS_MAGIC,
       OVERLAYFS_SUPER_MAGIC, ECRYPTFS_SUPER_MAGIC, MSDOS_SUPER_MAGIC, EXFAT_SUPER_MAGIC, ISOFS_SUPER_MAGIC,
       UDF_SUPER_MAGIC, SQUASHFS_MAGIC, kZfs, kBcachefs, kNtfs3});
  struct statfs system {};
  if (statfs(path.c_str(), &system) == 0) return std::ranges::count(kLocal, std::uint32_t(system.f_type)) > 0;
  // A file that is missing will be where its folder is, or where its link leads.
  std::error_code no_link;
  const bool dangles = errno == ENOENT && is_symlink(path, no_link);
  return !dangles && (!path.has_relative_path() || is_local(path.parent_path()));
}

/// The server's answer. NFS would otherwise give its own, which may be a minute old.
std::array<std::int64_t, 3> server_stamp_of(const io::Path& path) {
  struct statx status {};
  if (statx(AT_FDCWD, path.c_str(), AT_STATX_FORCE_SYNC, STATX_SIZE | STATX_MTIME | STATX_CTIME, &status) != 0)
    return {-1, -1, -1};
  const auto nanoseconds = [](statx_timestamp time) {
    return std::int64_t(std::uint64_t(time.tv_sec) * kNanosecondsPerSecond + time.tv_nsec);
  };
  return {std::int64_t(status.stx_size), nanoseconds(status.stx_mtime), nanoseconds(status.stx_ctime)};
}

}  // namespace

void FilePoll::watch(const WatchedPaths& places) {
  *this = {};
  if (std::ranges::all_of(places.folders, is_local) && std::ranges::all_of(places.all_files(), is_local)) return;
  places_ = places;
  seen_ = look();
}

FileEvents::Change FilePoll::take() {
  if (!is_needed()) return FileEvents::Change::None;
  const Look before = std::exchange(seen_, look());
  if (seen_.files != before.files) return FileEvents::Change::Written;
  return seen_.folders != before.folders ? FileEvents::Change::Nearby : FileEvents::Change::None;
}

FilePoll::Look FilePoll::look() {
  const auto start = Clock::now();
  Look found;
  for (const io::Path& folder : places_->folders) found.folders[folder];
  for (const io::Path& file : places_->files) found.folders[file.parent_path()];
  // The folders come first, since NFS goes on trusting the names that it has looked up until it sees theirs change.
  for (auto& [folder, stamp] : found.folders) stamp = server_stamp_of(folder);
  for (const io::Path& file : places_->all_files()) {
    const auto [size, modified, changed] = found.files[file] = server_stamp_of(file);
    found.is_coarse |= changed % kNanosecondsPerSecond == 0;
  }
  const auto end = Clock::now();
  due_ = end + std::max<Clock::duration>(kPollPause, kPausePerLook * (end - start));
  return found;
}

}  // namespace voxloupe
