#include "viewer/cli/progress_line.hpp"

#include <unistd.h>

#include <cmath>
#include <cstdio>

namespace voxloupe {

ProgressLine::ProgressLine(std::string title, bool always)
    : title_(std::move(title)), on_terminal_(isatty(STDERR_FILENO) != 0), always_(always) {}

ProgressLine::~ProgressLine() {
  if (on_terminal_ && percent_ >= 0) std::fputs("\r\033[K", stderr);
}

Progress ProgressLine::progress() {
  if (!on_terminal_ && !always_) return {};
  const auto show = [this](double fraction) {
    const std::scoped_lock lock(mutex_);
    const auto percent = int(std::lround(100 * fraction));
    if (percent <= percent_) return;
    percent_ = percent;
    std::fprintf(stderr, on_terminal_ ? "\r%s: %d%%" : "%s: %d%%\n", title_.c_str(), percent);
  };
  return {{}, show};
}

}  // namespace voxloupe
