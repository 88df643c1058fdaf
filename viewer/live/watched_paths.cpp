#include "viewer/live/watched_paths.hpp"

#include <fcntl.h>

#include <csignal>

#include "core/io/paths.hpp"

namespace voxloupe {
namespace {

constexpr int kDicomDepth = 5;

void add_folders(const io::Path& folder, int depth, std::vector<io::Path>& folders) {
  folders.push_back(folder);
  std::error_code gone;
  for (std::filesystem::directory_iterator entry(folder, gone), end; depth > 0 && entry != end; entry.increment(gone)) {
    const bool hidden = entry->path().filename().native().starts_with('.');
    if (!hidden && is_directory(entry->symlink_status(gone))) add_folders(entry->path(), depth - 1, folders);
  }
}

/// The kernel grants a lease for reading only where there is no writer. It ends as the file is closed, at once.
Writers writers_of_file(const io::Path& file) {
  const io::Descriptor opened(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (opened.get() < 0) return Writers::None;
  fcntl(opened.get(), F_SETSIG, SIGURG);  // a writer who comes meanwhile would raise SIGIO, which ends the process
  if (fcntl(opened.get(), F_SETLEASE, F_RDLCK) != 0) return errno == EAGAIN ? Writers::Some : Writers::Unknown;
  fcntl(opened.get(), F_SETLEASE, F_UNLCK);
  return Writers::None;
}

}  // namespace

std::vector<io::Path> WatchedPaths::all_files() const {
  std::vector<io::Path> all = files;
  for (const io::Path& folder : folders) {
    std::error_code gone;
    for (std::filesystem::directory_iterator entry(folder, gone), end; entry != end; entry.increment(gone)) {
      if (may_be_slice(entry->path().filename()) && entry->is_regular_file(gone)) all.push_back(entry->path());
    }
  }
  return all;
}

Writers WatchedPaths::writers() const {
  Writers found = Writers::None;
  for (const io::Path& file : all_files()) {
    const Writers own = writers_of_file(file);
    if (own == Writers::Some) return own;
    if (own == Writers::Unknown) found = own;
  }
  return found;
}

WatchedPaths watched_paths(const io::Path& path, bool is_folder, const std::string& format, const Origin& origin) {
  WatchedPaths found;
  const bool dicom = format == "DICOM";
  if (is_folder || dicom) {
    const bool tree = dicom && (is_folder || io::has_ending(path, "dicomdir"));
    add_folders(is_folder ? path : path.parent_path(), tree ? kDicomDepth : 0, found.folders);
  }
  if (!is_folder && !is_directory(path)) found.files = {path};
  for (const io::Path& part : origin.parts) {
    if (part != path) found.files.push_back(part);
  }
  return found;
}

bool may_be_slice(const io::Path& name) {
  const std::string ending = name.extension();
  return !name.native().starts_with('.') &&
         (io::has_ending(name, io::kSliceEndings) || ending.find_first_not_of(".0123456789") == std::string::npos);
}

}  // namespace voxloupe
