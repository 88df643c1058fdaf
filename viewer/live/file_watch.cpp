#include "viewer/live/file_watch.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <cstring>

#include "core/io/paths.hpp"
#include "core/support/clock.hpp"
#include "core/support/failure.hpp"
#include "viewer/files/first_picture.hpp"
#include "viewer/files/reading.hpp"
#include "viewer/live/file_poll.hpp"
#include "viewer/live/prepare_ahead.hpp"
#include "viewer/live/waiter.hpp"

namespace voxloupe {
namespace {

using namespace std::chrono_literals;
using Change = FileEvents::Change;

constexpr auto kQuiet = 250ms;         // without a change, for files that give no other sign of being complete
constexpr auto kCoarseQuiet = 1100ms;  // the same, where the files' times are in whole seconds
constexpr auto kPatience = 500ms;      // trouble that ends sooner is a rewrite under way, and needs no notice
constexpr auto kLeastRest = 30ms;      // between two reloads

bool has_unread_files(const std::vector<Note>& notes) { return has_note(notes, Note::Kind::UnreadFiles); }

}  // namespace

class FileWatch::Reader {
 public:
  Reader(FileWatch& owner, const DataSet& data, const std::stop_token& stop)
      : owner_(owner),
        file_(data.file),
        format_(data.format),
        origin_(data.origin),
        overlay_(data.overlay),
        was_damaged_(has_unread_files(data.notes)),
        progress_{stop},
        waiter_(stop) {
    remember(data.volume);
  }

  void run(bool at_once) {
    // A store may have millions of files, so only its metadata, which are among the parts, are watched.
    is_folder_ = is_directory(file_.path) && !is_store(file_.path);
    watch(places());
    tell([](News& news) { news.started = true; });
    forced_ = at_once;
    if (!at_once && !changed_since_read()) rest();
    while (true) {
      catch_up();
      forced_ = false;
      rest();
    }
  }

 private:
  WatchedPaths places() const { return watched_paths(file_.path, is_folder_, format_, origin_); }

  void watch(const WatchedPaths& places) {
    events_.watch(places);
    poll_.watch(places);
  }

  /// For the time before the watch began.
  bool changed_since_read() const {
    std::vector<io::Path> all = places().all_files();
    if (is_folder_) all.push_back(file_.path);
    return std::ranges::any_of(all, [&](const io::Path& path) {
      struct stat status {};
      return stat(path.c_str(), &status) != 0 || io::nanoseconds(status.st_ctim) >= origin_.read_at;
    });
  }

  /// A header that is in trouble may be waiting for a data file of a new name.
  bool changes_within(Waiter::Timeout timeout) {
    const Change least = !trouble_.empty() && !origin_.parts.empty() ? Change::Nearby : Change::Replaced;
    const auto deadline = timeout ? Clock::now() + *timeout : Clock::time_point::max();
    while (!std::exchange(behind_, false) && events_.take() < least) {
      const auto until = std::min(deadline, poll_.due());
      if (until != Clock::time_point::max())
        timeout = std::chrono::ceil<std::chrono::milliseconds>(until - Clock::now());
      if (waiter_.wait(events_.descriptor(), timeout)) continue;
      if (poll_.take() >= least) break;
      if (until == deadline) return false;
    }
    return true;
  }

  void rest() {
    if (changes_within(0ms)) return;
    tell([](News& news) { news.busy = false; });
    changes_within({});
  }

  /// Ends with the file read, or with a notice.
  void catch_up() {
    tell([](News& news) { news.busy = true; });
    const auto begun = Clock::now();
    while (true) {
      const auto start = Clock::now();
      trouble_ = attempt();
      if (trouble_.empty()) return void(waiter_.wait(-1, kLeastRest));
      // Failing again and again takes no more than half of the time.
      waiter_.wait(-1, std::chrono::ceil<std::chrono::milliseconds>(Clock::now() - start) + 2ms);
      if (Clock::now() - begun < kPatience) {
        changes_within(kPatience / 4);
        continue;
      }
      tell([&](News& news) { news.trouble = trouble_; });
      // A writer's closing is told a moment before it has let go.
      waiter_.wait(-1, kLeastRest);
      if (!held_ || writers() == Writers::Some) return;
    }
  }

  Writers writers() const {
    if (forced_) return Writers::None;
    return poll_.is_needed() ? Writers::Unknown : places().writers();
  }

  /// Returns what went wrong, or nothing.
  std::string attempt() {
    const std::string name = file_.path.filename();
    std::string changing = fmt::format("{} is being written. The last good picture stays; F5 reads it as it is.", name);
    const WatchedPaths before = places();
    // In this order, a rename that leaves a watch on the replaced file is still to be told.
    events_.take();
    watch(before);
    behind_ = false;
    const Writers found = writers();
    held_ = found == Writers::Some;
    if (held_) return changing;
    const bool needs_quiet = !forced_ && (found == Writers::Unknown || !before.is_one_file());
    behind_ = needs_quiet && changes_within(poll_.is_coarse() ? kCoarseQuiet : kQuiet);
    if (behind_) return changing;

    try {
      LoadedVolume loaded = load_volume(file_.path, file_.options, progress_);
      keep_in_memory(loaded.volume, progress_);
      // A writer is either still there, or has left an event. TIFF is opened anew for each page.
      held_ = writers() == Writers::Some;
      const Change change = std::max(events_.take(), poll_.take());
      const bool opened_once = before.is_one_file() && format_.find("TIFF") == std::string::npos;
      behind_ = change >= Change::Replaced;
      if (!forced_ && (held_ || change == Change::Written || (behind_ && !opened_once))) return changing;
      if (has_unread_files(loaded.notes) && !was_damaged_ && !forced_) fail("{}: a slice cannot be read", name);

      const bool other_parts = loaded.origin.parts != origin_.parts || loaded.format != format_;
      format_ = loaded.format;
      origin_ = loaded.origin;
      behind_ |= other_parts;  // they were not watched as they were read
      if (other_parts && !forced_) return changing;
      publish(loaded);
      return "";
    } catch (const Cancelled&) {
      throw;
    } catch (const std::exception& error) {
      return fmt::format("{}. The last good picture stays.", sentence_of(error));
    }
  }

  void remember(const Volume& volume) {
    last_ = volume;
    last_source_ = std::exchange(last_.source, nullptr);
  }

  /// A file that was only touched, or written again as it was, leaves the results that were made from it current.
  bool has_last_voxels(Volume volume) const {
    const std::shared_ptr<const VoxelSource> before = last_source_.lock();
    const std::shared_ptr<const VoxelSource> now = std::exchange(volume.source, nullptr);
    volume.revision = last_.revision;
    if (!before || volume != last_ || before->resident(0) == nullptr || now->resident(0) == nullptr) return false;
    return std::memcmp(before->resident(0), now->resident(0), volume.bytes()) == 0;
  }

  void publish(LoadedVolume& loaded) {
    loaded.volume.revision = has_last_voxels(loaded.volume) ? last_.revision : last_.revision + 1;
    remember(loaded.volume);
    was_damaged_ = has_unread_files(loaded.notes);
    DataSet fresh = *first_picture(loaded, file_, overlay_, progress_).front().data;
    prepare_ahead(*owner_.engine_, loaded.volume);
    tell([&](News& news) { news = {std::move(fresh), "", true, true}; });
  }

  /// Wakes the window only for what it would show.
  template <class Edit>
  void tell(const Edit& edit) {
    const std::scoped_lock lock(owner_.mutex_);
    News& news = owner_.news_;
    const std::tuple before(news.trouble, news.started, news.busy);
    edit(news);
    if (news.fresh || before != std::tie(news.trouble, news.started, news.busy)) owner_.wake_();
  }

  FileWatch& owner_;
  FileRequest file_;
  std::string format_;
  Origin origin_;
  bool overlay_;
  bool was_damaged_;
  Volume last_;  // that was read, without its source
  std::weak_ptr<const VoxelSource> last_source_;
  Progress progress_;
  Waiter waiter_;
  FileEvents events_;
  FilePoll poll_;
  std::string trouble_;
  bool is_folder_ = false;
  bool forced_ = false;
  bool held_ = false;    // a writer had a file open at the latest look
  bool behind_ = false;  // a change has been taken from the events, and not yet read
};

FileWatch::FileWatch(std::shared_ptr<const DataSet> data, bool at_once, std::shared_ptr<const SharedEngine> engine,
                     std::function<void()> wake)
    : engine_(std::move(engine)), wake_(std::move(wake)) {
  thread_ = std::jthread([this, data = std::move(data), at_once](const std::stop_token& stop) mutable {
    watch(std::move(data), at_once, stop);
  });
}

void FileWatch::watch(std::shared_ptr<const DataSet> data, bool at_once, const std::stop_token& stop) {
  std::exception_ptr failure;  // it is put into words later, when there is memory for them
  try {
    Reader reader(*this, *data, stop);
    data.reset();  // its voxels go with the first reload
    reader.run(at_once);
  } catch (const Cancelled&) {
    return;
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  const std::scoped_lock lock(mutex_);
  news_.failure = std::move(failure);
  wake_();
}

FileWatch::News FileWatch::take() {
  const std::scoped_lock lock(mutex_);
  return {std::exchange(news_.fresh, std::nullopt), news_.trouble, news_.started, news_.busy,
          std::exchange(news_.failure, nullptr)};
}

}  // namespace voxloupe
