#pragma once

#include <mutex>
#include <thread>

#include "core/engine/shared_engine.hpp"
#include "viewer/state/data_set.hpp"

namespace voxloupe {

/// Reads a data set's file again whenever it has changed and is whole, on a thread that otherwise sleeps. Destroying it
/// waits for a read that is under way.
class FileWatch {
 public:
  struct News {
    std::optional<DataSet> fresh;  // with a higher revision, unless the voxels are the same
    std::string trouble;           // why the picture is not of the file as it is now; empty once it is
    bool started = false;          // changes are noticed
    bool busy = false;             // a change is being looked into
    std::exception_ptr failure;    // that has ended the watch
  };

  /// `at_once` reads it whether or not it has changed, and even while a program has it open for writing. `wake` is
  /// called, from the thread, when there is news.
  FileWatch(std::shared_ptr<const DataSet> data, bool at_once, std::shared_ptr<const SharedEngine> engine,
            std::function<void()> wake);

  /// The fresh data set is given once, and only the latest. So is the failure.
  News take();

 private:
  class Reader;

  void watch(std::shared_ptr<const DataSet> data, bool at_once, const std::stop_token& stop);

  std::shared_ptr<const SharedEngine> engine_;
  std::function<void()> wake_;
  std::mutex mutex_;
  News news_;
  std::jthread thread_;  // last, so that it is joined before the rest goes
};

}  // namespace voxloupe
