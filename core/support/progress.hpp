#pragma once

#include <concepts>
#include <functional>
#include <stop_token>

#include "core/support/error.hpp"

namespace voxloupe {

/// Lets long work say how far it is, and learn that it should stop. The default does neither.
struct Progress {
  std::stop_token stop;
  std::function<void(double)> on_fraction;  // 0 to 1; may be called from any thread

  /// Throws Cancelled once a stop has been requested.
  void report(double fraction) const {
    if (stop.stop_requested()) throw Cancelled();
    if (on_fraction) on_fraction(fraction);
  }
};

/// A stage of some work, which takes its progress from `from` to `to`. It must not outlive `whole`.
inline Progress stage(const Progress& whole, double from, double to) {
  return {whole.stop, [&whole, from, to](double fraction) { whole.report(from + (to - from) * fraction); }};
}

/// Stage `index` of `count` that take equally long.
inline Progress nth_stage(const Progress& whole, std::integral auto index, std::integral auto count) {
  return stage(whole, double(index) / double(count), double(index + 1) / double(count));
}

}  // namespace voxloupe
