#include "core/support/parallel.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <atomic>

#include "core/support/host_memory.hpp"
#include "core/support/stop_scope.hpp"

namespace voxloupe {

void in_parallel(std::size_t count, const Progress& progress, const std::function<void(std::size_t)>& work) {
  const std::stop_token stop = progress.stop.stop_possible() ? progress.stop : StopScope::current();
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> done = 0;
  const auto take_next = [&](std::size_t /*turn*/) {
    if (tbb::is_current_task_group_canceling()) return;
    const StopScope scope(stop);
    tbb::this_task_arena::isolate([&] { work(next++); });
    progress.report(double(++done) / double(count));
  };
  // Without a context of its own, it would end silently, half done, when a loop around it fails.
  tbb::task_group_context own(tbb::task_group_context::isolated);
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, take_next, own); });
}

void prepare_parallel_loops() {
  constexpr std::size_t kSetUpBytes = 8 << 20;
  if (available_memory() < kSetUpBytes) throw std::bad_alloc();
  tbb::this_task_arena::isolate([] {});
}

std::size_t core_count() { return tbb::this_task_arena::max_concurrency(); }

}  // namespace voxloupe
