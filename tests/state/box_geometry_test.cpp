#include "viewer/state/box_geometry.hpp"

#include <algorithm>

#include "tests/state/views.hpp"
#include "viewer/state/camera_edits.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe {
namespace {

TEST(BoxGeometry, TheFirstViewShowsTheWholeBoxWithThreeEdgesBehind) {
  View view = numbered_view();
  view.camera.azimuth = 40;
  view.camera.distance *= 1.2;
  const std::vector<Edge> edges = box_edges(view, view.volume_size);
  EXPECT_EQ(std::ranges::count(edges, true, &Edge::in_front), 9);
  EXPECT_EQ(std::ranges::count(edges, false, &Edge::in_front), 3);
  for (const Edge& edge : box_edges(numbered_view(), view.volume_size)) {
    EXPECT_EQ(edge.to, glm::clamp(edge.to, glm::dvec2(0), glm::dvec2(view.volume_size)));
  }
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
