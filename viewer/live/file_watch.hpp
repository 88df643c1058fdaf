#pragma once

#include <mutex>
#include <thread>

#include "viewer/live/first_picture.hpp"

namespace voxloupe {

/// Reads a layer's file again whenever it has changed and is whole, on a thread that otherwise sleeps.
class FileWatch {
 public:
  struct News {
    std::optional<Renewal> renewal;
    std::string trouble;  // why the picture is not of the file as it is now; empty once it is
    bool busy = false;    // a change is being looked into
  };

  /// `at_once` reads it whether or not it has changed, and even while a program has it open for writing. `wake` is
  /// called, from the thread, when there is news.
  FileWatch(const OpenedLayer& opened, bool at_once, const CurrentEngine& engine, void (*wake)());

  /// The renewal is given once, and only the latest.
  News take();

 private:
  class Reader;

  std::mutex mutex_;
  News news_;
  std::jthread thread_;  // last, so that it is joined before the rest goes
};

}  // namespace voxloupe
