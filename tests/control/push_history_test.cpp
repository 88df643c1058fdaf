#include <gtest/gtest.h>

#include "viewer/live/push_history.hpp"

namespace voxloupe {
namespace {

/// Pushes of one byte each, whose ids count from 1, and whose steps are ten times those.
struct BudgetedHistory : PushHistory {
  std::uint64_t pushes = 0;

  void push(std::initializer_list<std::uint64_t> nonfinite) {
    for (const std::uint64_t count : nonfinite) {
      ++pushes;
      record(pushes, 10 * pushes, {.nonfinite = count});
      keep(pushes, std::make_shared<Arrival>(Arrival{.bytes = 1}));
      while (bytes() > budget && least_needed()) drop(least_needed().value_or(0));
    }
  }

  std::vector<std::uint64_t> ids() {
    std::vector<std::uint64_t> all;
    for (const Moment& moment : timeline()->kept()) all.push_back(moment.id);
    return all;
  }

  std::size_t budget = 4;
};

using Ids = std::vector<std::uint64_t>;

TEST(PushHistory, KeepsTheLatestAndThenWhatLedUpToAFault) {
  BudgetedHistory history;
  history.push({0, 0, 0, 0, 0, 0});
  EXPECT_EQ(history.ids(), (Ids{3, 4, 5, 6}));
  history.push({2, 9, 9, 9, 9});
  EXPECT_EQ(history.timeline()->first_bad, 7);
  EXPECT_EQ(history.ids(), (Ids{5, 6, 7, 11}));
  history.push({0, 0, 0});
  EXPECT_EQ(history.ids(), (Ids{6, 7, 13, 14}));
}

TEST(PushHistory, HoldsTheFaultAndThePushBeforeItPastAnyBudgetAndAnyNumberOfPushes) {
  BudgetedHistory history;
  history.budget = 0;
  history.record(++history.pushes, 0, {});
  history.keep(1, std::make_shared<Arrival>());
  for (std::size_t i = 0; i < PushHistory::kMostMoments + 5; ++i) history.push({1});
  EXPECT_EQ(history.ids(), (Ids{1, 2, history.pushes}));
  EXPECT_LE(history.timeline()->moments.size(), PushHistory::kMostMoments);
}

TEST(PushHistory, APinKeepsItsNeighboursWhileTheProgramGoesOn) {
  BudgetedHistory history;
  history.push({0, 0, 0, 0});
  history.pin(3);
  history.push({0, 0, 0, 0});
  EXPECT_EQ(history.ids(), (Ids{2, 3, 4, 8}));
  EXPECT_EQ(history.wanted(), 3);
  history.pin(std::nullopt);
  EXPECT_EQ(history.wanted(), 8);
}

TEST(PushHistory, AMaskOfNanIsNoFaultOnceThereAreMore) {
  BudgetedHistory masked;
  masked.push({50, 50, 50, 51, 80});
  EXPECT_EQ(masked.timeline()->first_bad, 4);
  BudgetedHistory late;
  late.push({50, 60, 70});
  EXPECT_EQ(late.timeline()->first_bad, 1);
}

TEST(PushHistory, OnlyAReturnToTheFirstStepBeginsAnotherRun) {
  BudgetedHistory history;
  history.push({0});
  EXPECT_FALSE(history.starts_over(10));
  history.push({0, 0});
  EXPECT_FALSE(history.starts_over(20));
  EXPECT_FALSE(history.starts_over(std::nullopt));
  EXPECT_TRUE(history.starts_over(10));
}

}  // namespace

}  // namespace voxloupe
