#include "core/scene/color.hpp"
#include "tests/engine/fixture.hpp"

namespace voxloupe {
namespace {

/// One pixel for each voxel of slice z.
SliceRequest axial(std::vector<Layer> layers, int z) {
  const glm::ivec3 dims = layers.front().volume.layout.dims;
  return {.scene = {std::move(layers)}, .plane = {{dims.x / 2.0, dims.y / 2.0, z + 0.5}}, .size = dims};
}

TEST_P(Backends, ObliqueSlicesFollowThePixelFormula) {
  const Volume volume = noise({{9, 7, 5}, ScalarType::U16, 1});
  const reference::Grid grid(volume);
  const SlicePlane plane{{4.2, 3.3, 2.6}, {0.11, 0.03, 0.02}, {-0.02, 0.09, 0.05}};
  SliceRequest request{
      {{{.volume = volume, .window = {0, 65535}}}, {Filter::Exact, all_axes(Address::Clamp)}}, plane, {}, {45, 32}};
  const std::vector<float> values = slice_values(*engine, request);
  const auto exact = picture(request);
  request.scene.sampler.filter = Filter::Linear;
  const std::vector<float> hardware_values = slice_values(*engine, request);
  const auto hardware = picture(request);
  for (int i = 0; i < 45 * 32; ++i) {
    const glm::ivec2 pixel(i % 45, i / 45);
    const double want =
        grid.trilinear(plane.center + (pixel.x + 0.5 - 22.5) * plane.x_delta + (pixel.y + 0.5 - 16) * plane.y_delta);
    ASSERT_NEAR(values[i], want, 0.2);
    ASSERT_NEAR(exact[i].x, want / 257, 0.501);
    ASSERT_NEAR(hardware[i].x, hardware_values[i] / 257, 0.501);
  }
}

TEST_P(Backends, SlicesMarkNanAndInfinityButNotTheOutside) {
  const std::array values{1.0, double(NAN), -HUGE_VAL};
  const Volume volume = float_volume({3, 1, 1}, [&](glm::ivec3 v) { return values[v.x]; });
  SliceRequest request = axial({{.volume = volume, .mark_nonfinite = true}}, 0);
  request.size.x = 5;
  request.scene.background = {0, 0, 1, 1};
  const auto bytes = [](glm::vec3 color) { return glm::round(glm::dvec3(color) * 255.0); };
  const glm::dvec3 blue(0, 0, 255);
  EXPECT_EQ(picture(request), (std::vector{blue, glm::dvec3(255), bytes(nan_color()), bytes(infinity_color()), blue}));
}

TEST_P(Backends, SlabsAreMeasuredInWorldUnits) {
  Volume volume = float_volume({2, 2, 21}, [](glm::ivec3 v) { return v.z; });
  volume.geometry.world_from_voxel[2][2] = 2.5;
  SliceRequest request = axial({{.volume = volume}}, 10);
  for (const auto& [mode, want] : {std::pair(SlabMode::Max, 12), {SlabMode::Min, 8}, {SlabMode::Mean, 10}}) {
    request.slab = {10, mode};
    EXPECT_NEAR(slice_values(*engine, request)[0], want, 1e-4);
  }
}

TEST_P(Backends, ASlabsMeanIsOverItsThicknessAndLeavesLabelsAlone) {
  SliceRequest request = axial({{float_volume({2, 2, 21}, [](glm::ivec3 v) { return v.z == 10 ? 8 : 0; })}}, 10);
  request.slab = {4, SlabMode::Mean};
  EXPECT_NEAR(slice_values(*engine, request)[0], 2, 1e-6);
  request.scene.layers[0].style = LayerStyle::Labels;
  EXPECT_EQ(slice_values(*engine, request)[0], 8);
}

TEST_P(Backends, OverlaysAlignInTheWorldAndLabelsAreNeverBlended) {
  const Volume base = float_volume({12, 12, 1}, [](glm::ivec3) { return 0; });
  constexpr double kLarge = (1 << 24) + 1;  // as a float it would equal its neighbour
  Volume labels = make_volume({{2, 1, 1}, ScalarType::U32, 1}, [](glm::ivec3 v, int) { return kLarge - v.x; });
  labels.geometry.world_from_voxel = {{5, 0, 0, 0}, {0, 6, 0, 0}, {0, 0, 1, 0}, {3, 4.5, 0, 1}};
  SliceRequest request = axial({{.volume = base}, {.volume = labels, .style = LayerStyle::Labels}}, 0);
  const auto filled = picture(request);
  EXPECT_EQ(lit_pixels(filled), 10 * 6);
  const int row = 4 * 12;
  EXPECT_EQ(filled[row + 1], filled[row + 5]);
  EXPECT_EQ(filled[row + 6], filled[row + 10]);
  EXPECT_NE(filled[row + 5], filled[row + 6]);

  request.scene.layers[1].style = LayerStyle::LabelOutlines;
  request.line_width = 0.6F;
  EXPECT_EQ(lit_pixels(picture(request)), 2 * (5 * 6 - 3 * 4));
}

TEST_P(Backends, TheZeroContourIsBold) {
  const Volume ramp = float_volume({64, 2, 1}, [](glm::ivec3 v) { return v.x - 32; });
  const auto row = picture(axial({{.volume = ramp, .window = {-200, -100}, .contour_spacing = 16}}, 0));
  EXPECT_EQ(row[24].x, 255);
  EXPECT_NEAR(row[16].x, 153, 2);
  EXPECT_EQ(row[17].x, 255);
  EXPECT_LT(row[32].x, 20);
  EXPECT_LT(row[33].x, 128);
}

}  // namespace
}  // namespace voxloupe
