#include "viewer/state/placement.hpp"

#include "tests/state/views.hpp"

namespace voxloupe {
namespace {

TEST(Placement, TheWarningGoesWithTheButton) {
  View view = numbered_view();
  add_layers(view, {numbered_layer()});
  // The first is that of a .npy file, and the second that of a NIfTI file with an identity affine.
  for (const Geometry& bare : {Geometry{}, Geometry{.oriented = true, .unit = "mm"}}) {
    set_geometry(view, 1, bare);
    EXPECT_TRUE(could_take_geometry(view, 1));
    EXPECT_NE(misplacement(view.base(), view.scene.layers[1].volume).value_or("").find("button"), std::string::npos);
    take_geometry(view, 1);
    EXPECT_FALSE(could_take_geometry(view, 1) || misplacement(view.base(), view.scene.layers[1].volume));
  }
}

}  // namespace
}  // namespace voxloupe
