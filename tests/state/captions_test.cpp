#include "viewer/state/captions.hpp"

#include "tests/state/views.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe {
namespace {

TEST(Captions, TheFirstSliceIsAxialAndRadiological) {
  const View view = numbered_view();
  const SlicePlane plane = world_plane(view);
  EXPECT_EQ(plane_caption(view.base(), plane), "Axial · z = 5");
  EXPECT_EQ(convention_name(view.base(), plane), "Radiological");
  EXPECT_EQ(anatomical_letters(plane.x_delta), "L");
  EXPECT_EQ(anatomical_letters(-plane.y_delta), "A");
  EXPECT_EQ(anatomical_letters({0.1, -0.6, 0.8}), "SP");
}

TEST(Captions, AScaleBarIsRoundAndNeverGuessesMillimetres) {
  const SlicePlane plane{.x_delta = {0.25, 0, 0}};
  EXPECT_EQ(scale_bar({.unit = "mm"}, plane, 130).label, "20 mm");
  EXPECT_EQ(scale_bar({.unit = "mm"}, plane, 130).pixels, 80);
  EXPECT_EQ(scale_bar({}, plane, 30).label, "5 voxels");
  EXPECT_EQ(scale_bar({glm::dmat4(2)}, plane, 5).label, "1 unit");
}

TEST(Captions, TheReadoutIsExactAboveWhatAFloatHolds) {
  const View view = numbered_view();
  const Readout readout = read_out(view, {-2.4, 9.2, 111});
  EXPECT_EQ(readout.voxel, "3, 2, 4");
  EXPECT_EQ(readout.position, "-2.4, 9.2, 111.0 mm");
  EXPECT_EQ(value_text(readout.voxels.at(0)), "16817419");
  EXPECT_TRUE(read_out(view, {-4.3, 9, 111}).voxels.empty());
}

}  // namespace
}  // namespace voxloupe
