#include "core/support/executor.hpp"

#include <gtest/gtest.h>

#include <latch>

namespace voxloupe {
namespace {

using namespace std::chrono_literals;

struct ExecutorTest : testing::Test {
  std::latch gate{1};
  std::atomic<int> wakes = 0;
  Executor executor{[this] { ++wakes; }};

  template <class Result>
  Result result_of(Task<Result>& task) {
    executor.wait_until([&] { return task.done(); });
    return task.take();
  }

  /// A task that has started, and cannot end until the gate opens.
  Task<int> blocked(const Executor::Schedule& schedule) {
    Task<int> task = executor.submit(schedule, [this](const Progress& progress) {
      progress.on_fraction(0.5);
      gate.wait();
      progress.report(1);
      return 1;
    });
    while (task.fraction() < 0) std::this_thread::yield();
    return task;
  }
};

TEST_F(ExecutorTest, ATaskGivesItsResultOrWhatItThrew) {
  Task<int> good = executor.submit({Priority::File}, [](const Progress&) { return 7; });
  Task<int> bad = executor.submit({Priority::File}, [](const Progress&) -> int { fail("a.nii: it is cut short"); });
  EXPECT_EQ(result_of(good), 7);
  EXPECT_FALSE(good);
  EXPECT_THROW(result_of(bad), Error);
  while (wakes < 2) std::this_thread::yield();
}

TEST_F(ExecutorTest, LesserWorkThatIsStuckHoldsUpNoOther) {
  std::vector<Task<int>> stuck;
  for (const Priority priority : {Priority::File, Priority::Compute, Priority::Background}) {
    stuck.push_back(blocked({priority}));
    for (int more = 0; more < 20; ++more) {
      stuck.push_back(executor.submit({priority}, [this](const Progress&) { return gate.wait(), 1; }));
    }
  }
  for (const Priority priority : {Priority::Frame, Priority::Answer}) {
    Task<int> urgent = executor.submit({priority}, [](const Progress&) { return 2; });
    EXPECT_EQ(result_of(urgent), 2);
  }
  gate.count_down();
  for (Task<int>& task : stuck) EXPECT_EQ(result_of(task), 1);
}

TEST_F(ExecutorTest, OfOneKeyTheLatestWinsAndWaitsItsTurn) {
  Task<int> running = blocked({Priority::Compute, "key"});
  Task<int> skipped = executor.submit({Priority::Compute, "key"}, [](const Progress&) { return 2; });
  Task<int> latest =
      executor.submit({Priority::Compute, "key"}, [&](const Progress&) { return gate.try_wait() ? 3 : 0; });
  Task<int> other = executor.submit({Priority::Compute, "other"}, [](const Progress&) { return 4; });
  EXPECT_EQ(result_of(other), 4);
  EXPECT_THROW(result_of(skipped), Cancelled);
  EXPECT_FALSE(latest.done());
  gate.count_down();
  EXPECT_THROW(result_of(running), Cancelled);
  EXPECT_EQ(result_of(latest), 3);
}

TEST_F(ExecutorTest, ADelayedTaskWaitsAndIsDoneAtOnceWhenCancelled) {
  const Clock::time_point start = Clock::now();
  Task<int> never = executor.submit({.priority = Priority::Frame, .delay = 1h}, [](const Progress&) { return 1; });
  Task<Clock::time_point> soon =
      executor.submit({.priority = Priority::Frame, .delay = 20ms}, [](const Progress&) { return Clock::now(); });
  EXPECT_GE(result_of(soon) - start, 20ms);
  EXPECT_FALSE(never.done());
  never.cancel();
  ASSERT_TRUE(never.done());
  EXPECT_THROW(never.take(), Cancelled);
}

TEST_F(ExecutorTest, DroppingATaskStopsItWithoutWaiting) {
  std::latch stopped(1);
  std::atomic<bool> started = false;
  Task<int> task = executor.submit({Priority::Compute}, [&](const Progress& progress) {
    started = true;
    gate.wait();
    if (progress.stop.stop_requested()) stopped.count_down();
    return 0;
  });
  while (!started) std::this_thread::yield();
  task = {};
  gate.count_down();
  stopped.wait();
  EXPECT_FALSE(task);
  Task<int> next = executor.submit({Priority::Compute}, [](const Progress&) { return 1; });
  EXPECT_EQ(result_of(next), 1);
}

TEST_F(ExecutorTest, WhatIsDiscardedIsFreedOnAnotherThread) {
  const auto freed_by = std::make_shared<std::atomic<std::thread::id>>();
  executor.discard({nullptr, [freed_by](const void*) { *freed_by = std::this_thread::get_id(); }});
  while (freed_by->load() == std::thread::id()) std::this_thread::yield();
  EXPECT_NE(freed_by->load(), std::this_thread::get_id());
}

TEST_F(ExecutorTest, ManyThreadsMaySubmitAndCancelAtOnce) {
  std::array<int, 2> unguarded{};  // only the keys keep two tasks from counting at the same time
  std::atomic<int> runs = 0;
  const auto count = [&](int key) {
    return executor.submit({Priority::Answer, std::to_string(key)}, [&, key](const Progress&) {
      ++runs;
      return ++unguarded[key];
    });
  };
  std::vector<std::jthread> clients(4);
  for (std::jthread& client : clients) {
    client = std::jthread([&] {
      for (int turn = 0; turn < 500; ++turn) {
        const Task<int> task = count(turn % 2);
        executor.wait_until([&] { return task.done(); }, Clock::now() + turn % 3 * 50us);
      }
    });
  }
  clients.clear();
  Task<int> first = count(0);
  Task<int> second = count(1);
  const int counted = result_of(first) + result_of(second);
  EXPECT_EQ(counted, runs);
}

}  // namespace
}  // namespace voxloupe
