#pragma once

#include <future>

#include "viewer/live/inbox.hpp"

namespace voxloupe {

/// Sees to it that each of a program's pushes is summarised before it is posted, however many the window leaves out.
/// That goes on beside the program's next copy, and reads less than that moves, so the program is seldom held up.
class Examiner {
 public:
  explicit Examiner(Inbox& inbox) : inbox_(inbox) {}

  /// Waits for the parcel before. One that cannot be examined is reported, and left out.
  void post(Parcel parcel, std::weak_ptr<const void> sender);

 private:
  Inbox& inbox_;
  std::future<void> posting_;  // which its destructor waits for
};

}  // namespace voxloupe
