#pragma once

// Takes the place of TBB's header under ThreadSanitizer, which cannot see how a library that it has not instrumented
// orders its threads. Plain threads let it check the bodies of the loops too, with nothing suppressed.

#include <tbb/partitioner.h>

#include <future>

namespace tbb {

/// Neighbouring indices go to different threads, since they are the likeliest to share something.
template <class Index, class Work, class... Partitioner>
void parallel_for(Index first, Index last, const Work& work, const Partitioner&... /*unused*/) {
  const auto every_other = [&](Index start) {
    for (Index index = start; index < last; index += 2) work(index);
  };
  auto other = std::async(first + 1 < last ? std::launch::async : std::launch::deferred, every_other, first + 1);
  every_other(first);
  other.get();
}

}  // namespace tbb
