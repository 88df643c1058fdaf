#include "core/io/parallel.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>

namespace voxloupe::io {

void in_parallel(std::size_t count, const Progress& progress, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> done = 0;
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
    work(i);
    progress.report(double(++done) / double(count));
  });
}

std::size_t core_count() { return tbb::this_task_arena::max_concurrency(); }

}  // namespace voxloupe::io
