#include "viewer/state/plane_edits.hpp"

#include "tests/state/views.hpp"
#include "viewer/state/sampler_edits.hpp"

namespace voxloupe {
namespace {

TEST(PlaneEdits, AStepIsOneVoxelAndStopsAtTheLastSlice) {
  for (const double shear : {0.0, 1.5}) {
    View view = numbered_view(shear);
    EXPECT_NEAR(view.plane.center.z, 5.5, 1e-9);
    step_plane(view, 1);
    EXPECT_NEAR(view.plane.center.z, 6.5, 1e-9);
    step_plane(view, 100);
    EXPECT_NEAR(view.plane.center.z, 9.5, 1e-9);
    step_plane(view, -100);
    EXPECT_NEAR(view.plane.center.z, 0.5, 1e-9);
  }
}

TEST(PlaneEdits, APlaneOutsideTheVolumeOnlyStepsBackTowardsIt) {
  View view = numbered_view();
  view.plane.center.z = 30.5;
  step_plane(view, 1);
  EXPECT_NEAR(view.plane.center.z, 30.5, 1e-9);
  step_plane(view, -1);
  EXPECT_NEAR(view.plane.center.z, 29.5, 1e-9);
}

TEST(PlaneEdits, ZoomKeepsThePointUnderThePointer) {
  View view = numbered_view();
  const SlicePlane before = world_plane(view);
  const glm::dvec3 fixed = before.at({50, 70}, view.slice_size);
  zoom_plane(view, 4, fixed);
  EXPECT_TRUE(near(world_plane(view).at({50, 70}, view.slice_size), fixed));
  EXPECT_TRUE(near(world_plane(view).x_delta, before.x_delta / 4.0));
}

TEST(PlaneEdits, TurningKeepsPixelsSquareAndTheCrosshairInPlace) {
  View view = numbered_view();
  const SlicePlane before = world_plane(view);
  view.crosshair = before.at({120, 90}, view.slice_size);
  turn_plane(view, {1, 2, 0}, 0.7);
  const SlicePlane after = world_plane(view);
  EXPECT_NEAR(glm::dot(plane_normal(before), plane_normal(after)), std::cos(0.7), 1e-9);
  EXPECT_NEAR(glm::dot(after.x_delta, after.y_delta), 0, 1e-12);
  EXPECT_NEAR(glm::length(after.y_delta), glm::length(before.x_delta), 1e-12);
  EXPECT_TRUE(near(after.at({120, 90}, view.slice_size), view.crosshair));
  EXPECT_EQ(aligned_axis(view.base(), after), std::nullopt);
}

TEST(PlaneEdits, AligningCutsThroughTheVoxelUnderTheCrosshair) {
  View view = numbered_view();
  view.crosshair = transform_point(view.base().geometry.world_from_voxel, {3.2, 11.9, 5});
  align_plane(view, 0);
  EXPECT_NEAR(view.plane.center.x, 3.5, 1e-9);
  align_plane(view, 1);
  EXPECT_NEAR(view.plane.center.y, 12.5, 1e-9);
  EXPECT_EQ(aligned_axis(view.base(), world_plane(view)), 1);
}

TEST(PlaneEdits, AligningMendsAnInvalidPlane) {
  View view = numbered_view();
  view.plane.x_delta = view.plane.y_delta;
  ASSERT_FALSE(has_plane(view));
  align_plane(view, 2);
  EXPECT_TRUE(has_plane(view));
}

TEST(PlaneEdits, AResizedPaneStaysFitted) {
  View view = numbered_view();
  resize_slice(view, {150, 700});
  View fitted = view;
  reset_plane(fitted);
  EXPECT_TRUE(near(view.plane.x_delta, fitted.plane.x_delta));
}

TEST(PlaneEdits, ThePlaneKeepsItsPlaceInAnotherSpaceOrOverAnotherLayer) {
  View view = numbered_view(1.5);
  const SlicePlane before = world_plane(view);
  set_space(view, Space::Normalized);
  EXPECT_NEAR(view.plane.center.z, 0.55, 1e-9);
  add_layers(view, {numbered_layer()});
  remove_layer(view, 0);
  EXPECT_TRUE(near(world_plane(view).center, before.center));
  EXPECT_TRUE(near(world_plane(view).y_delta, before.y_delta));
}

TEST(SamplerEdits, CompareNeverShowsOneFilterTwice) {
  View view = numbered_view();
  set_filter(view, Filter::Point);
  EXPECT_EQ(compared_sampler(view).filter, Filter::Linear);
  set_compared_filter(view, Filter::Point);
  EXPECT_EQ(view.scene.sampler.filter, Filter::Linear);
}

}  // namespace
}  // namespace voxloupe
