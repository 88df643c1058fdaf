#include "viewer/control/file_watches.hpp"

#include "core/support/failure.hpp"
#include "viewer/state/layers.hpp"
#include "viewer/state/volume_update.hpp"

namespace voxloupe {
namespace {

constexpr std::chrono::seconds kWatchRetryPause{2};

/// A notice that the user has dismissed does not come back until it changes.
void replace_notice(Workspace& workspace, std::string& shown, const std::string& notice) {
  if (notice == shown) return;
  std::erase(workspace.messages, Message{std::exchange(shown, notice), false});
  if (!notice.empty()) workspace.report({notice, false});
}

}  // namespace

void FileWatches::update(Workspace& workspace, DataStore& store) {
  for (const Layer& layer : workspace.view.scene.layers) {
    if (!layer.data->recipe && layer.data->file.path.is_absolute()) watched_.try_emplace(layer.data->id);
  }
  for (auto entry = watched_.begin(); entry != watched_.end();) {
    auto& [id, watched] = *entry;
    if (shows_data(workspace.view, id)) {
      follow(watched, store.find(id), workspace, store);
      ++entry;
    } else {
      replace_notice(workspace, watched.notice, "");
      end(watched);
      entry = watched_.erase(entry);
    }
  }
}

void FileWatches::follow(Watched& watched, const std::shared_ptr<const DataSet>& data, Workspace& workspace,
                         DataStore& store) {
  try {
    if (!watched.watch && Clock::now() < watched.due) return;
    if (!watched.watch) watched.watch = std::make_shared<FileWatch>(data, watched.at_once, engine_, wake_);
    FileWatch::News news = watched.watch->take();
    if (news.fresh) store.put(updated(*data, std::move(*news.fresh)));
    if (news.failure) std::rethrow_exception(news.failure);
    watched.busy = news.busy || !news.started;
    if (!news.started) return;
    watched.at_once = false;
    replace_notice(workspace, watched.notice, news.trouble);
  } catch (const std::exception& error) {
    end(watched);
    watched.due = Clock::now() + kWatchRetryPause;
    replace_notice(workspace, watched.notice,
                   fmt::format("{} is not watched for now: {}.", data->file.path.string(), sentence_of(error)));
  }
}

void FileWatches::end(Watched& watched) {
  if (watched.watch) executor_.discard(std::move(watched.watch));
  watched.busy = false;
}

void FileWatches::reload() {
  for (auto& [id, watched] : watched_) {
    end(watched);
    watched.due = {};
    watched.at_once = true;
  }
}

bool FileWatches::busy() const {
  return std::ranges::any_of(watched_, [](const auto& entry) { return entry.second.busy; });
}

Clock::time_point FileWatches::next_due() const {
  Clock::time_point next = Clock::time_point::max();
  for (const auto& [id, watched] : watched_) {
    if (!watched.watch) next = std::min(next, watched.due);
  }
  return next;
}

}  // namespace voxloupe
