#include "viewer/control/recovery.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <random>

#include "core/io/bytes/file.hpp"
#include "core/io/save.hpp"
#include "viewer/files/settings.hpp"

namespace voxloupe {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds kCopyPause{300};

fs::path recovery_folder() { return state_folder() / "recovery"; }

bool has_live_source(const Layer& layer) { return std::ranges::any_of(layer.data->files(), is_live); }

}  // namespace

struct Recovery::Slot {
  fs::path folder;
  io::Descriptor lock{-1};

  fs::path file() const { return folder / "view.json"; }

  bool try_lock() {
    lock = io::Descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    return flock(lock.get(), LOCK_EX | LOCK_NB) == 0;
  }

  void remove() const {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  }
};

Recovery::Recovery(Controller& controller) : controller_(controller) {
  if (state_folder().empty()) return;
  std::random_device random;
  own_ = std::make_shared<Slot>(Slot{recovery_folder() / fmt::format("{:08x}{:08x}", random(), random())});
  find_offer();
}

Recovery::~Recovery() {
  // Only an end that the user has asked for makes the copy needless.
  if (!own_ || std::uncaught_exceptions() > 0) return;
  stop_writing();
  own_->remove();
}

void Recovery::stop_writing() {
  writing_.cancel();
  controller_.executor().wait_until([&] { return !writing_ || writing_.done(); });
}

/// The latest of those that nobody has locked.
void Recovery::find_offer() {
  left_.reset();
  std::error_code unreadable;
  std::multimap<fs::file_time_type, fs::path, std::greater<>> folders;
  for (fs::directory_iterator entry(recovery_folder(), unreadable), end; entry != end; entry.increment(unreadable)) {
    const fs::file_time_type written = fs::last_write_time(Slot{entry->path()}.file(), unreadable);
    if (!unreadable) folders.emplace(written, entry->path());
  }
  for (const auto& [written, folder] : folders) {
    Slot slot{folder};
    if (!slot.try_lock()) continue;
    try {
      left_name_ = read_view(slot.file()).view.scene.layers.front().data->file.path.filename();
    } catch (const Error&) {
      continue;  // it may be a newer voxloupe's
    }
    left_ = std::make_shared<Slot>(std::move(slot));
    return;
  }
}

void Recovery::restore() {
  controller_.open({.files = {{left_->file()}}, .recovered = true});
  restoring_ = true;
}

void Recovery::discard() {
  left_->remove();
  find_offer();
}

void Recovery::update() {
  if (writing_.done()) writing_ = {};  // a copy that cannot be written costs only the recovering
  if (!controller_.tasks().has({TaskList::Kind::Open})) restoring_ = false;
  // The view may open long after restore(), where the user was asked about its addresses.
  if (left_ && controller_.is_recovered() && controller_.views_opened() != copied_.first) adopt();
  const View& view = controller_.view();
  if (!own_ || writing_ || view.empty()) return;
  const std::pair now(controller_.views_opened(), controller_.history().changes());
  if (std::exchange(copied_, now) != now) write_copy();
}

/// The copy that was restored becomes this program's own.
void Recovery::adopt() {
  stop_writing();
  std::exchange(own_, std::move(left_))->remove();
}

void Recovery::write_copy() {
  SavedView saved = saved_view_of(controller_.workspace());
  remove_layers(saved.view, has_live_source);  // a program's voxels would be too much to write after every edit
  // Opening the files again gives a view that has not been touched.
  const bool is_worth_it = !saved.view.empty() && (controller_.history().changes() > 0 || controller_.is_recovered());
  if (!std::exchange(has_copy_, is_worth_it) && !is_worth_it) return;
  const auto write = [slot = own_, saved = std::move(saved), is_worth_it](const Progress&) {
    if (!is_worth_it) return fs::remove(slot->file());
    if (slot->lock.get() < 0) {
      create_state_folder();
      fs::create_directories(slot->folder);
      slot->try_lock();
    }
    save_text(slot->file(), inline_view(saved));
    return true;
  };
  writing_ = controller_.executor().submit({.priority = Priority::File, .delay = kCopyPause}, write);
}

}  // namespace voxloupe
