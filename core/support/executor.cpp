#include "core/support/executor.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <unistd.h>

#include <algorithm>
#include <optional>

#include "core/support/stop_scope.hpp"

namespace voxloupe {
namespace {

struct Rank {
  std::size_t threads;
  tbb::task_arena::priority cores;
  bool is_nice = false;
};

/// Four panes, and one that was closed while it waited for a file, can each have a thread.
constexpr std::array<Rank, 5> kRanks{{{5, tbb::task_arena::priority::high},
                                      {3, tbb::task_arena::priority::high},
                                      {4, tbb::task_arena::priority::normal},
                                      {3, tbb::task_arena::priority::normal, true},
                                      {2, tbb::task_arena::priority::low, true}}};

/// On Linux this holds for the calling thread alone, and for those that it starts.
void give_way_to_the_window() { std::ignore = nice(10); }

/// TBB would start its threads when they are first needed, and a failure then ends the process.
void start_loop_threads() {
  constexpr double kMostMilliseconds = 100;
  const auto start = Clock::now();
  const int cores = tbb::this_task_arena::max_concurrency();
  std::atomic<int> started = 0;
  // Turns that wait for each other need a thread each.
  const auto wait_for_all = [&](int /*turn*/) {
    ++started;
    while (started < cores && milliseconds_since(start) < kMostMilliseconds) std::this_thread::yield();
  };
  tbb::parallel_for(0, cores, wait_for_all, tbb::simple_partitioner());
}

}  // namespace

Executor::~Executor() {
  std::unique_lock lock(mutex_);
  closing_ = true;
  for (Queue& queue : queues_) {
    for (const Entry& entry : queue.entries) entry.state->cancel();
    queue.changed.notify_all();
  }
  lock.unlock();
  for (Queue& queue : queues_) std::ranges::for_each(queue.threads, &std::thread::join);
}

void Executor::start_threads() {
  // TBB's threads are as nice as the one that starts them.
  Task<bool> loops = submit({Priority::Compute}, [](const Progress&) { return start_loop_threads(), true; });
  wait_until([&] { return loops.done(); });
  loops.take();
  const std::scoped_lock lock(mutex_);
  // In rounds, so that each priority has a thread before any has two.
  for (std::size_t round = 0; round < std::ranges::max(kRanks, {}, &Rank::threads).threads; ++round) {
    for (std::size_t i = 0; i < kRanks.size(); ++i) add_thread(Priority(i));
  }
}

/// Returns why a thread that is still lacking could not be started.
std::exception_ptr Executor::add_thread(Priority priority) {
  std::vector<std::thread>& threads = queues_[int(priority)].threads;
  try {
    if (threads.size() < kRanks[int(priority)].threads) threads.emplace_back(&Executor::serve, this, priority);
    return nullptr;
  } catch (const std::exception&) {
    return std::current_exception();
  }
}

void Executor::enqueue(Schedule schedule, const std::shared_ptr<TaskState>& state,
                       std::function<void(const Progress&)> work) {
  const std::scoped_lock lock(mutex_);
  Queue& queue = queues_[int(schedule.priority)];
  for (const Entry& entry : queue.entries) {
    if (!entry.key.empty() && entry.key == schedule.key) entry.state->cancel();
  }
  const std::exception_ptr failure =
      queue.entries.size() >= queue.threads.size() ? add_thread(schedule.priority) : nullptr;
  if (queue.threads.empty()) {
    state->failure = failure;
    state->phase = TaskState::Phase::Done;
    if (wake_) wake_();
    return;
  }
  queue.entries.push_back({state, std::move(work), std::move(schedule.key), Clock::now() + schedule.delay});
  queue.changed.notify_all();
}

void Executor::discard(std::shared_ptr<const void> garbage) {
  enqueue({Priority::File}, std::make_shared<TaskState>(), [garbage = std::move(garbage)](const Progress&) {});
}

void Executor::wait_until(const std::function<bool()>& condition, Clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  ended_.wait_until(lock, deadline, condition);
}

std::list<Executor::Entry>::iterator Executor::take_entry(Queue& queue, std::unique_lock<std::mutex>& lock) const {
  while (!closing_) {
    const Clock::time_point now = Clock::now();
    Clock::time_point next_due = Clock::time_point::max();
    for (auto entry = queue.entries.begin(); entry != queue.entries.end(); ++entry) {
      const auto holds_key = [&](const Entry& other) { return other.taken && other.key == entry->key; };
      if (entry->taken) continue;
      // One that was cancelled is taken only to be let go.
      if (entry->state->phase == TaskState::Phase::Done) return entry;
      if (!entry->key.empty() && std::ranges::any_of(queue.entries, holds_key)) continue;
      if (entry->due <= now) return entry;
      next_due = std::min(next_due, entry->due);
    }
    queue.changed.wait_until(lock, next_due);
  }
  return queue.entries.end();
}

void Executor::serve(Priority priority) {
  Queue& queue = queues_[int(priority)];
  if (kRanks[int(priority)].is_nice) give_way_to_the_window();
  // In a shared arena, a thread would take on other tasks' loops, and wait for their files.
  std::optional<tbb::task_arena> arena;
  std::unique_lock lock(mutex_);
  for (auto entry = take_entry(queue, lock); entry != queue.entries.end(); entry = take_entry(queue, lock)) {
    entry->taken = true;
    std::shared_ptr<TaskState> state = entry->state;
    lock.unlock();
    const bool runs = state->leave_waiting(TaskState::Phase::Running);
    try {
      const Progress progress{state->stop.get_token(), [&](double fraction) { state->fraction = fraction; }};
      const StopScope scope(progress.stop);
      // An arena that has run out of memory while it started would spin for ever at its next use.
      if (!arena || !arena->is_active()) arena.emplace(int{tbb::task_arena::automatic}, 1, kRanks[int(priority)].cores);
      if (runs) arena->execute([&] { entry->work(progress); });
    } catch (...) {
      state->failure = std::current_exception();
    }
    entry->work = nullptr;

    lock.lock();
    state->phase = TaskState::Phase::Done;
    if (!entry->key.empty()) queue.changed.notify_all();
    queue.entries.erase(entry);
    ended_.notify_all();
    lock.unlock();
    state.reset();  // with it goes a result that nobody wants
    if (runs && wake_) wake_();
    lock.lock();
  }
}

}  // namespace voxloupe
