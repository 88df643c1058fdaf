#include "viewer/state/linked_planes.hpp"

#include "tests/state/views.hpp"
#include "viewer/state/captions.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe {
namespace {

constexpr std::array kSlices{PaneId::Slice, PaneId::Front, PaneId::Side};

TEST(LinkedPlanes, TheSideSlicesStartCoronalAndSagittal) {
  const View view = numbered_view();
  const SlicePlane front = pane_plane(view, PaneId::Front);
  EXPECT_EQ(plane_caption(view.base(), front), "Coronal · y = 8");
  EXPECT_EQ(anatomical_letters(front.x_delta) + anatomical_letters(front.y_delta), "LI");
  EXPECT_EQ(plane_caption(view.base(), pane_plane(view, PaneId::Side)), "Sagittal · x = 10");
  // The volume is 30 mm tall, far more than the axial slice is.
  EXPECT_LT(30 / glm::length(front.y_delta), view.slice_size.y);
}

TEST(LinkedPlanes, TurningKeepsThemSquareAndThroughTheCrosshair) {
  View view = numbered_view(0.5);
  for (const PaneId turned : kSlices) {
    const SlicePlane before = pane_plane(view, turned);
    const glm::dvec3 line = crossing_lines(view, turned)[0];
    turn_crossing_lines(view, turned, 0.3);
    EXPECT_TRUE(near(pane_plane(view, turned).x_delta, before.x_delta, 1e-6));
    EXPECT_TRUE(near(glm::cross(line, crossing_lines(view, turned)[0]), plane_normal(before) * std::sin(0.3), 1e-6));
    for (std::size_t i = 0; i < 3; ++i) {
      const SlicePlane plane = pane_plane(view, kSlices[i]);
      EXPECT_NEAR(glm::dot(plane_normal(plane), plane_normal(pane_plane(view, kSlices[(i + 1) % 3]))), 0, 1e-6);
      EXPECT_NEAR(glm::dot(plane_normal(plane), plane.center - crosshair_on_plane(view)), 0, 1e-6);
    }
  }
}

TEST(LinkedPlanes, AFullTurnOfTheLinesNeverFlipsASideSlice) {
  for (int axis = 0; axis < 3; ++axis) {
    View view = numbered_view(0.5);
    align_plane(view, axis);
    for (int degrees = 0; degrees < 360; ++degrees) {
      const View before = view;
      turn_crossing_lines(view, PaneId::Slice, glm::radians(1.0));
      for (const PaneId id : {PaneId::Front, PaneId::Side}) {
        const SlicePlane from = pane_plane(before, id);
        const SlicePlane to = pane_plane(view, id);
        ASSERT_TRUE(near(glm::normalize(to.x_delta), glm::normalize(from.x_delta), 0.03)) << degrees;
        ASSERT_TRUE(near(glm::normalize(to.y_delta), glm::normalize(from.y_delta), 0.03)) << degrees;
      }
    }
  }
}

TEST(LinkedPlanes, StepsStayInsideAndZoomKeepsItsPoint) {
  View view = numbered_view();
  step_pane(view, PaneId::Side, 100);
  EXPECT_EQ(plane_caption(view.base(), pane_plane(view, PaneId::Side)), "Sagittal · x = 19");
  const glm::dvec3 fixed = pane_plane(view, PaneId::Front).at({150, 40}, view.slice_size);
  zoom_panes(view, 3, fixed);
  EXPECT_TRUE(near(pane_plane(view, PaneId::Front).at({150, 40}, view.slice_size), fixed, 1e-6));
  EXPECT_EQ(plane_caption(view.base(), world_plane(view)), "Axial · z = 5");
}

TEST(LinkedPlanes, SideSlicesTurnSmoothlyThroughAWholeTurnOfThePlane) {
  for (const int home : {0, 1, 2}) {
    for (const PaneId dragged : {PaneId::Front, PaneId::Side}) {
      View view = numbered_view();
      align_plane(view, home);
      const glm::dvec3 axis = plane_normal(pane_plane(view, dragged));
      for (int step = 0; step < 72; ++step) {
        const View before = view;
        turn_plane(view, axis, glm::radians(5.0));
        for (const PaneId id : {PaneId::Front, PaneId::Side}) {
          const SlicePlane was = pane_plane(before, id);
          const SlicePlane is = pane_plane(view, id);
          const double most = id == dragged ? 1e-5 : 0.09;
          ASSERT_TRUE(near(glm::normalize(is.x_delta), glm::normalize(was.x_delta), most)) << home << " " << step;
          ASSERT_TRUE(near(glm::normalize(is.y_delta), glm::normalize(was.y_delta), most)) << home << " " << step;
        }
      }
    }
  }
}

}  // namespace
}  // namespace voxloupe
