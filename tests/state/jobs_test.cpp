#include "viewer/state/jobs.hpp"

#include <gtest/gtest.h>

#include <semaphore>

namespace voxloupe {
namespace {

struct JobsTest : testing::Test {
  std::binary_semaphore ended{0};
  Jobs jobs{[this] { ended.release(); }};
  Workspace workspace;

  static Jobs::Outcome select_third(const Progress&) {
    return [](Workspace& target) { target.selected = 2; };
  }
};

TEST_F(JobsTest, AnOutcomeIsAppliedOnlyWhenCollected) {
  jobs.start("Selecting", select_third);
  ended.acquire();
  EXPECT_EQ(workspace.selected, 0);
  jobs.collect(workspace);
  EXPECT_EQ(workspace.selected, 2);
  EXPECT_TRUE(jobs.running().empty());
}

TEST_F(JobsTest, AFailureBecomesAMessage) {
  jobs.start("Failing", [](const Progress&) -> Jobs::Outcome { fail("a.nii: it is cut short"); });
  ended.acquire();
  jobs.collect(workspace);
  EXPECT_EQ(workspace.messages, std::vector{Message{"a.nii: it is cut short"}});
}

TEST_F(JobsTest, CancelledWorkStopsWithoutAWord) {
  jobs.cancel(jobs.start("Spinning", [](const Progress& progress) -> Jobs::Outcome {
    for (;;) progress.report(0.5);
  }));
  EXPECT_TRUE(jobs.running().empty());
  ended.acquire();
  jobs.collect(workspace);
  EXPECT_TRUE(workspace.messages.empty());
}

TEST_F(JobsTest, CancellingDropsAnOutcomeThatIsReady) {
  const Jobs::Id id = jobs.start("Selecting", select_third);
  ended.acquire();
  jobs.cancel(id);
  jobs.collect(workspace);
  EXPECT_EQ(workspace.selected, 0);
}

}  // namespace
}  // namespace voxloupe
