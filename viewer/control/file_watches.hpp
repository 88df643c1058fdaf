#pragma once

#include "core/support/executor.hpp"
#include "viewer/live/file_watch.hpp"
#include "viewer/state/data_store.hpp"
#include "viewer/state/workspace.hpp"

namespace voxloupe {

/// Keeps the data sets of a view up to date with their files. A watch that fails is tried again, and again.
class FileWatches {
 public:
  FileWatches(Executor& executor, std::shared_ptr<const SharedEngine> engine, std::function<void()> wake)
      : executor_(executor), engine_(std::move(engine)), wake_(std::move(wake)) {}

  /// Puts what has been read again into the store, and starts and ends watches as the view needs them.
  void update(Workspace& workspace, DataStore& store);

  /// Has the next update read all files again, whether or not they have changed.
  void reload();

  bool busy() const;
  /// When `update` has something to do, though nothing has called `wake`.
  Clock::time_point next_due() const;

 private:
  struct Watched {
    std::shared_ptr<FileWatch> watch;  // null until `due`
    Clock::time_point due;
    bool at_once = false;
    bool busy = false;
    std::string notice;
  };

  void follow(Watched& watched, const std::shared_ptr<const DataSet>& data, Workspace& workspace, DataStore& store);
  void end(Watched& watched);

  Executor& executor_;
  std::shared_ptr<const SharedEngine> engine_;
  std::function<void()> wake_;
  std::map<DataId, Watched> watched_;
};

}  // namespace voxloupe
