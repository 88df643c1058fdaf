#include "core/io/write/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <mutex>
#include <random>
#include <set>

#include "core/io/reader.hpp"

namespace voxloupe::io {
namespace {

namespace fs = std::filesystem;

struct PartFiles {
  std::mutex mutex;
  std::set<Path> paths;
  std::set<Path> folders;
};

// Never destroyed, since a signal may come while the process exits; and made at once, since it may be asked for when
// no memory is left.
PartFiles& part_files = *new PartFiles;

int open_to_write(const Path& path, int flags) {
  const int number = open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666);
  if (number < 0) fail("it cannot be written: {}", system_cause());
  return number;
}

void write_to(const Descriptor& file, const std::function<void(const Sink&)>& produce) {
  produce([&](std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
      const ssize_t count = write(file.get(), bytes.data(), bytes.size());
      if (count < 0 && errno == EINTR) continue;
      if (count < 0) fail("writing failed: {}", system_cause());
      bytes = bytes.subspan(count);
    }
  });
  // A network file system reports a full disk only when a descriptor is closed.
  if (close(dup(file.get())) != 0) fail("writing failed: {}", system_cause());
}

/// The file that writing to a path would make or replace. A link's target need not exist yet.
Path link_target(Path path) {
  constexpr int kMostLinks = 40;  // as many as Linux follows
  std::error_code ignored;
  for (int links = 0; fs::is_symlink(path, ignored); ++links) {
    if (links == kMostLinks) fail("it cannot be written: its links go round in a loop");
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

Path hidden_beside(const Path& target) {
  return target.parent_path() / fmt::format(".voxloupe-{:08x}.part", std::random_device()());
}

/// Renaming would replace a pipe or a device.
bool is_written_in_place(fs::file_status status) { return fs::exists(status) && !fs::is_regular_file(status); }

}  // namespace

void check_writable(const Path& path) {
  naming(path, [&] {
    std::error_code ignored;
    const fs::file_status old = fs::status(path, ignored);
    if (fs::is_directory(old)) fail("it cannot be written: it is a folder");
    if (is_written_in_place(old)) return;
    const Path target = link_target(path);
    const Path folder = target.parent_path() / ".";
    // Renaming asks only the folder's permission, and would replace a file that is read-only.
    if ((fs::exists(old) && access(target.c_str(), W_OK) != 0) || access(folder.c_str(), W_OK | X_OK) != 0) {
      fail("it cannot be written: {}", system_cause());
    }
  });
}

/// A hidden file that is removed unless it has been renamed, even if the process is ended meanwhile.
class OutputFiles::PartFile {
 public:
  explicit PartFile(const Path& name) : name_(name), target_(link_target(name)), path_(hidden_beside(target_)) {}
  PartFile(const PartFile&) = delete;
  ~PartFile() {
    const std::scoped_lock lock(part_files.mutex);
    if (part_files.paths.erase(path_) > 0) unlink(path_.c_str());
  }

  const Path& path() const { return path_; }

  Descriptor create() const {
    std::set<Path> own{path_};  // allocated first, so that nothing can fail once the file exists
    const std::scoped_lock lock(part_files.mutex);
    Descriptor file(open_to_write(path_, O_CREAT | O_EXCL));
    part_files.paths.merge(own);
    return file;
  }

  void take_name() const {
    naming(name_, [&] { fs::rename(path_, target_); });
  }

 private:
  Path name_;
  Path target_;
  Path path_;
};

OutputFiles::OutputFiles() = default;
OutputFiles::~OutputFiles() = default;

void OutputFiles::add(const Path& path, const std::function<void(const Sink&)>& produce) {
  check_writable(path);
  naming(path, [&] {
    std::error_code ignored;
    const fs::file_status old = fs::status(path, ignored);
    if (is_written_in_place(old)) return write_to(Descriptor(open_to_write(path, 0)), produce);
    auto part = std::make_unique<PartFile>(path);
    write_to(part->create(), produce);
    if (fs::exists(old)) fs::permissions(part->path(), old.permissions(), ignored);
    parts_.push_back(std::move(part));
  });
}

void OutputFiles::commit() {
  const std::scoped_lock lock(part_files.mutex);
  for (const auto& part : parts_) part->take_name();
}

void write_whole(const Path& path, const std::function<void(const Sink&)>& produce) {
  OutputFiles files;
  files.add(path, produce);
  files.commit();
}

OutputFolder::OutputFolder(const Path& path) : target_(link_target(path)) {
  if (!target_.has_filename()) target_ = target_.parent_path();
  hidden_ = hidden_beside(target_);
  std::set<Path> own{hidden_};
  const std::scoped_lock lock(part_files.mutex);
  if (mkdir(hidden_.c_str(), 0777) != 0) fail("it cannot be written: {}", system_cause());
  part_files.folders.merge(own);
}

OutputFolder::~OutputFolder() {
  const std::scoped_lock lock(part_files.mutex);
  part_files.folders.erase(hidden_);
  std::error_code ignored;
  fs::remove_all(hidden_, ignored);
}

void OutputFolder::add(const Path& name, std::span<const std::byte> bytes) const {
  const Path path = hidden_ / name;
  // Under the lock, or a file could appear while abandon_writes empties the folder.
  std::unique_lock lock(part_files.mutex);
  fs::create_directories(path.parent_path());
  const Descriptor file(open_to_write(path, O_CREAT | O_EXCL));
  lock.unlock();
  write_to(file, [&](const Sink& sink) { sink(bytes); });
}

// Not every file system can exchange two names in one step.
void OutputFolder::commit() const {
  const std::scoped_lock lock(part_files.mutex);
  if (!fs::exists(target_)) return fs::rename(hidden_, target_);
  if (renameat2(AT_FDCWD, hidden_.c_str(), AT_FDCWD, target_.c_str(), RENAME_EXCHANGE) == 0) return;
  const Path old = hidden_beside(target_);
  fs::rename(target_, old);
  std::error_code cause;
  fs::rename(hidden_, target_, cause);
  fs::rename(old, cause ? target_ : hidden_);
  if (cause) fail("it cannot be written: {}", cause.message());
}

void abandon_writes() {
  part_files.mutex.lock();
  for (const Path& path : part_files.paths) unlink(path.c_str());
  std::error_code ignored;
  for (const Path& folder : part_files.folders) fs::remove_all(folder, ignored);
}

}  // namespace voxloupe::io
