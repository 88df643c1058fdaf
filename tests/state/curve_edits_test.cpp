#include "viewer/state/curve_edits.hpp"

#include <gtest/gtest.h>

namespace voxloupe {
namespace {

TEST(CurveEdits, PointsStayInOrderAndANewOneChangesNothing) {
  TransferFunction curve{{{0, {1, 0, 0}, 0}, {10, {0, 0, 1}, 1}}};
  const glm::vec4 before = curve.at(7.5);
  ASSERT_EQ(add_curve_point(curve, 5), 1U);
  EXPECT_EQ(curve.at(7.5), before);
  move_curve_point(curve, 1, 99, 2);
  EXPECT_EQ(curve.points[1].value, 10);
  EXPECT_EQ(curve.points[1].opacity, 1);
  for (int i = 0; i < 3; ++i) remove_curve_point(curve, 0);
  EXPECT_EQ(curve.points.size(), 2U);
}

TEST(CurveEdits, AFarOutlierDoesNotSquashTheHistogram) {
  const Statistics statistics{0, 1e9, 0, 1001, 0, {{0, 100, 1000}, {1e9, 1e9, 1}}};
  const ValueRange range = plotted_range({.window = {0, 100}}, statistics);
  EXPECT_LT(range.low, 0);
  EXPECT_LT(range.high, 400);
}

}  // namespace
}  // namespace voxloupe
