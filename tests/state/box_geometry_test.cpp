#include "viewer/state/box_geometry.hpp"

#include <algorithm>

#include "tests/state/views.hpp"
#include "viewer/state/box_handles.hpp"
#include "viewer/state/camera_edits.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe {
namespace {

TEST(BoxGeometry, TheFirstViewShowsTheWholeBox) {
  const View view = numbered_view();
  const std::vector<Edge> edges = box_edges(view, view.volume_size);
  ASSERT_EQ(edges.size(), 12);
  double depths = 0;
  for (const Edge& edge : edges) {
    const glm::dvec2 end = edge.to;
    EXPECT_EQ(end, glm::clamp(end, glm::dvec2(0), glm::dvec2(view.volume_size)));
    depths += edge.from.z + edge.to.z;
  }
  EXPECT_NEAR(depths / 24, place_camera(view.camera, view.base()).target_distance, 1e-9);
}

TEST(BoxGeometry, OnlyTheNearSidesOfTheOutlinePush) {
  View view = numbered_view();
  view.camera.azimuth = 40;
  std::vector<Edge> outline = plane_outline(view, view.volume_size);
  ASSERT_EQ(outline.size(), 4);
  std::ranges::sort(outline, {}, [](const Edge& edge) { return edge.from.z + edge.to.z; });
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const glm::dvec2 position = glm::mix(outline[i].from, outline[i].to, 0.25);
    EXPECT_EQ(handle_at(view, view.volume_size, position, 3).has_value(), i < 2) << i;
  }
}

TEST(BoxGeometry, ThePushHandleAvoidsTheFarCorner) {
  View view = numbered_view();
  view.camera.azimuth = 25;
  const CameraFrame camera = place_camera(view.camera, view.base());
  const Edge rightmost =
      std::ranges::max(plane_outline(view, view.volume_size), {}, [](const Edge& edge) { return edge.from.x; });
  // A picture that just leaves out the rightmost corner.
  const glm::dvec2 size(2 * rightmost.from.x - view.volume_size.x - 2, view.volume_size.y);
  const PlaneHandle handle = plane_handles(view, size).front();
  EXPECT_EQ(handle.kind, PlaneHandle::Kind::Push);
  EXPECT_LT(handle.depth, camera.target_distance);
}

TEST(BoxGeometry, HandlesFollowThePointer) {
  const View start = numbered_view();
  const std::vector<PlaneHandle> handles = plane_handles(start, start.volume_size);
  ASSERT_EQ(handles.size(), 5);
  for (std::size_t i = 0; i < handles.size(); ++i) {
    View view = start;
    const glm::dvec2 drag = glm::normalize(handles[i].motion) * 3.0;
    drag_handle(view, handles[i], drag);
    EXPECT_LT(glm::distance(plane_handles(view, view.volume_size)[i].position, handles[i].position + drag), 0.3);
    EXPECT_EQ(aligned_axis(view.base(), world_plane(view)).has_value(), handles[i].kind == PlaneHandle::Kind::Push);
  }
}

TEST(BoxGeometry, APlaneSeenFaceOnCanStillBePushed) {
  View view = numbered_view();
  view.camera = {.azimuth = 0, .elevation = 90, .orthographic = true};
  drag_handle(view, plane_handles(view, view.volume_size).front(), {0, -20});
  EXPECT_GT(view.plane.center.z, 6);
  EXPECT_LT(view.plane.center.z, 9);
}

TEST(BoxGeometry, APlaneThatMissesTheBoxHasNoHandles) {
  View view = numbered_view();
  view.plane.center.z = 50;
  EXPECT_TRUE(plane_outline(view, view.volume_size).empty());
  EXPECT_TRUE(plane_handles(view, view.volume_size).empty());
}

TEST(CameraEdits, TheVolumeFollowsThePointer) {
  View view = numbered_view();
  const auto seen = [&](glm::dvec3 point) {
    return place_camera(view.camera, view.base()).project(point, view.volume_size);
  };
  const glm::dvec3 center = box_center(view.base());
  const glm::dvec3 front = center - place_camera(view.camera, view.base()).forward;
  orbit_camera(view, {10, 10});
  EXPECT_GT(seen(front).x, seen(center).x);
  EXPECT_GT(seen(front).y, seen(center).y);
  const glm::dvec3 before = seen(center);
  pan_camera(view, {30, -12});
  EXPECT_TRUE(near(seen(center), before + glm::dvec3(30, -12, 0)));
}

}  // namespace
}  // namespace voxloupe
