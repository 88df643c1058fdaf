#include "viewer/state/camera_edits.hpp"

#include "tests/state/views.hpp"
#include "viewer/state/box_handles.hpp"

namespace voxloupe {
namespace {

TEST(CameraEdits, CropsToACubeInTheWorldAndLooksAtIt) {
  View view = numbered_view();
  const Camera whole = view.camera;
  view.plane = {{8, 5, 5}, {0.04, 0, 0}, {0, 0.02, 0}};  // shows 8 x 6 mm
  crop_to_slice(view);
  const glm::dvec3 dims = view.base().layout.dims;
  EXPECT_TRUE(near(view.style.crop_low * dims, {2, 2, 4}));
  EXPECT_TRUE(near(view.style.crop_high * dims, {14, 8, 6}));
  const CameraFrame frame = place_camera(view.camera, view.base());
  EXPECT_TRUE(near(frame.eye + frame.forward * frame.target_distance, {-0.25, 11.5, 113.5}));
  EXPECT_LT(view.camera.distance, whole.distance / 3);
  EXPECT_GE(plane_handles(view, view.volume_size).size(), 3);  // they have come along into the picture
  uncrop(view);
  EXPECT_TRUE(near(view.camera.pan, whole.pan));
  EXPECT_NEAR(view.camera.distance, whole.distance, 1e-9);
}

TEST(CameraEdits, ASliceOffTheVolumeCropsToItsNearestVoxel) {
  View view = numbered_view();
  view.plane.center = {1e30, -1e30, 5};
  crop_to_slice(view);
  EXPECT_TRUE(glm::all(glm::lessThan(view.style.crop_low, view.style.crop_high)));
  EXPECT_EQ(view.style.crop_high.x, 1);
  EXPECT_EQ(view.style.crop_low.y, 0);
}

}  // namespace
}  // namespace voxloupe
