#pragma once

#include <mutex>
#include <string>

#include "core/support/progress.hpp"

namespace voxloupe {

/// Shows on standard error how far some work is. On a terminal it is one line, which is rewritten and in the end
/// cleared. Elsewhere it is a line for each percent, and only if `always`.
class ProgressLine {
 public:
  explicit ProgressLine(std::string title, bool always = false);
  ProgressLine(const ProgressLine&) = delete;
  ~ProgressLine();

  /// It must not outlive this.
  Progress progress();

 private:
  std::string title_;
  bool on_terminal_;
  bool always_;
  std::mutex mutex_;
  int percent_ = -1;
};

}  // namespace voxloupe
