#include "core/io/parallel.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <thread>

#include "core/support/clock.hpp"

namespace voxloupe::io {

void in_parallel(std::size_t count, const Progress& progress, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> done = 0;
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
    work(i);
    progress.report(double(++done) / double(count));
  });
}

std::size_t core_count() { return tbb::this_task_arena::max_concurrency(); }

void start_workers() {
  constexpr double kMostMilliseconds = 100;
  const auto start = Clock::now();
  std::atomic<std::size_t> started = 0;
  // Tasks that wait for each other need a thread each.
  const auto wait_for_all = [&](std::size_t /*task*/) {
    ++started;
    while (started < core_count() && milliseconds_since(start) < kMostMilliseconds) std::this_thread::yield();
  };
  tbb::parallel_for(std::size_t{0}, core_count(), wait_for_all, tbb::simple_partitioner());
}

}  // namespace voxloupe::io
