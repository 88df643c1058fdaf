#include "viewer/state/frame_pacer.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

namespace voxloupe {
namespace {

constexpr glm::ivec2 kPaneSize(1920, 1080);

/// A device whose times are computed, and not measured.
struct ModelDevice {
  double full_pass;  // milliseconds
  double launch = 0;
  FrameBudget budget = kGpuBudget;
  FramePacer pacer{budget};
  int rows_done = 0;

  struct Taken {
    FramePacer::Step step;
    double milliseconds;
  };

  Taken take_step() {
    const FramePacer::Step step = pacer.plan(budget.milliseconds);
    const int rows = std::min(step.rows, step.size.y - rows_done);
    const double milliseconds = launch + full_pass * rows * step.size.x / (kPaneSize.x * kPaneSize.y);
    rows_done = (rows_done + rows) % step.size.y;
    pacer.record(milliseconds, rows_done == 0);
    return {step, milliseconds};
  }

  /// Returns the last of the frames.
  Taken drag(int frames = 1, int passes = 3) {
    Taken taken{};
    for (int frame = 0; frame < frames; ++frame) {
      pacer.start(kPaneSize, passes);
      rows_done = 0;
      taken = take_step();
      EXPECT_TRUE(pacer.shown());
    }
    return taken;
  }

  std::vector<Taken> rest() {
    std::vector<Taken> steps;
    while (!pacer.finished()) steps.push_back(take_step());
    return steps;
  }
};

TEST(FramePacer, AFastDeviceDrawsWholePassesAtFullSize) {
  ModelDevice device{2, 0.1};
  EXPECT_FALSE(device.drag(2).step.coarse);
  EXPECT_EQ(device.rest().size(), 2);
  EXPECT_DOUBLE_EQ(device.pacer.pass_milliseconds(), 2.1);
}

TEST(FramePacer, ADragUsesMostOfTheBudgetOnAnyDevice) {
  for (const FrameBudget budget : {kGpuBudget, kCpuBudget}) {
    for (const double full_pass : {50, 200, 1000, 4000}) {
      ModelDevice device{full_pass, 2, budget};
      const auto [step, milliseconds] = device.drag(5);
      EXPECT_TRUE(step.coarse);
      EXPECT_LE(milliseconds, budget.milliseconds) << full_pass;
      EXPECT_GE(milliseconds, 0.45 * budget.milliseconds) << full_pass;
      EXPECT_NEAR(double(step.size.x) / step.size.y, 16.0 / 9, 0.03);
    }
  }
}

TEST(FramePacer, AtRestEveryPassIsDrawnAtFullSizeInShortBands) {
  ModelDevice device{100, 0.5};
  device.drag(3);
  int rows = 0;
  for (const auto& [step, milliseconds] : device.rest()) {
    EXPECT_EQ(step.size, kPaneSize);
    EXPECT_LE(milliseconds, kGpuBudget.milliseconds);
    rows += step.rows;
  }
  EXPECT_EQ(rows / kPaneSize.y, 3);
  EXPECT_GT(device.pacer.pass_milliseconds(), 100);
}

TEST(FramePacer, CostlyLaunchesDoNotThinTheBands) {
  ModelDevice device{40, 8};
  device.drag(10, 24);
  const std::vector<ModelDevice::Taken> steps = device.rest();
  EXPECT_GE(steps.back().step.rows, steps.front().step.rows);
}

TEST(FramePacer, TheSizeHoldsStillWhileTimesWaver) {
  ModelDevice device{100};
  const glm::ivec2 size = device.drag(3).step.size;
  for (const double full_pass : {120, 85, 110, 75, 100}) {
    device.full_pass = full_pass;
    EXPECT_EQ(device.drag().step.size, size);
  }
}

TEST(FramePacer, OneSlowFrameIsForgivenAndASecondIsBelieved) {
  ModelDevice device{2};
  device.drag(2);
  device.full_pass = 200;
  EXPECT_FALSE(device.drag(2).step.coarse);
  EXPECT_LE(device.drag().milliseconds, kGpuBudget.milliseconds);
  device.full_pass = 2;
  EXPECT_FALSE(device.drag(2).step.coarse);
}

TEST(FramePacer, AHopelessDeviceStillShowsSomethingAndFinishes) {
  ModelDevice device{1e6};
  EXPECT_EQ(device.drag(3, 1).step.size, glm::ivec2(85, 48));
  EXPECT_EQ(device.rest().size(), kPaneSize.y / 8);
}

TEST(FramePacer, ANewPictureForgetsTheBandsOfTheLast) {
  ModelDevice device{100};
  const glm::ivec2 size = device.drag(3).step.size;
  for (int band = 0; band < 5; ++band) device.take_step();
  EXPECT_EQ(device.drag(2, 1).step.size, size);
  device.rest();
  EXPECT_NEAR(device.pacer.pass_milliseconds(), 100, 1e-9);
}

}  // namespace
}  // namespace voxloupe
