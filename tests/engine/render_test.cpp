#include "tests/engine/fixture.hpp"

namespace voxloupe {
namespace {

constexpr std::array kModes{RenderMode::Dvr, RenderMode::Mip, RenderMode::Iso};
constexpr Light kUnshaded{1, 0, 0};

/// Two soft balls, from 0 to about 1.
double blobs(glm::dvec3 v) {
  const auto ball = [&](glm::dvec3 center, double radius) {
    return std::exp(-std::pow(glm::distance(v, center) / radius, 4));
  };
  return ball({12, 11, 9}, 7) + 0.7 * ball({25, 16, 13}, 6);
}

RenderRequest blob_request(const Volume& volume, RenderMode mode) {
  const Layer layer{.volume = volume,
                    .transfer = {{{0.1, {1, 0.2, 0.1}, 0}, {0.6, {0.3, 1, 0.5}, 0.2F}, {1, {1, 1, 1}, 0.6F}}},
                    .level = 0.4};
  return {.scene = {{layer}}, .camera = {.azimuth = 130, .distance = 1.3}, .style = {.mode = mode}, .size = {64, 48}};
}

Layer solid(const Volume& volume, glm::vec3 color, float opacity = 1) {
  return {
      .volume = volume, .transfer = {{{0.2, color, 0}, {0.3, color, opacity}}}, .level = 0.25, .surface_color = color};
}

Volume one_voxel(glm::ivec3 dims, glm::ivec3 bright) {
  return float_volume(dims, [=](glm::ivec3 v) { return v == bright ? 1 : 0; });
}

TEST_P(Backends, PicturesMatchTheReferenceWithSpacingRotationAndShear) {
  Volume volume = float_volume({36, 26, 22}, blobs);
  volume.geometry = skewed_geometry();
  for (const RenderMode mode : kModes) {
    RenderRequest request = blob_request(volume, mode);
    const auto want = reference::render(request);
    ASSERT_GT(lit_pixels(want), 300);
    EXPECT_GT(psnr(picture(request), want), mode == RenderMode::Iso ? 33 : 45) << name_of(mode);
    request.scene.sampler.filter = Filter::Exact;
    EXPECT_GT(psnr(picture(request), want), 52) << name_of(mode);
  }
}

TEST_P(Backends, AwkwardTransferFunctionsMatchTheReference) {
  const Volume volume = float_volume({36, 26, 22}, [](glm::ivec3 v) { return std::max(blobs(v) - 0.05, 0.0); });
  const glm::vec3 red(1, 0, 0);
  const glm::vec3 white(1);
  const std::vector<TransferFunction> curves{
      {{{-1, {0, 0, 1}, 1}, {0, white, 0}, {1, red, 1}}},                       // the background is on a point
      {{{-1000, white, 0}, {0, white, 0}, {1, white, 0.5}, {3000, red, 0.5}}},  // and the table is too coarse
      {{{-1e30, red, 0}, {0.2, red, 0}, {0.6, white, 0.5}, {1e6, white, 0.5}}},
      {{{-9999, red, 1}, {-1, red, 0}, {0.2, red, 0}, {0.6, white, 0.5}}}};
  for (std::size_t i = 0; i < curves.size(); ++i) {
    RenderRequest request = blob_request(volume, RenderMode::Dvr);
    request.scene.layers[0].transfer = curves[i];
    request.style.light = kUnshaded;
    EXPECT_GT(psnr(picture(request), reference::render(request)), 45) << i;
  }
}

TEST_P(Backends, AConstantHasNoNormalUnderTheCubicFilter) {
  const Volume constant = float_volume({9, 8, 7}, [](glm::ivec3) { return 5; });
  RenderRequest request = blob_request(constant, RenderMode::Dvr);
  request.scene.sampler.filter = Filter::Cubic;
  request.camera.distance = 0.1;  // from inside, where no face is seen
  EXPECT_GT(psnr(picture(request), reference::render(request)), 50);
}

TEST_P(Backends, OpacityIsThatOfAPathAsLongAsTheSmallestSpacing) {
  for (const double unit : {1e-6, 1.0, 3e4}) {
    Volume cube = float_volume({10, 10, 10}, [](glm::ivec3) { return 1; });
    cube.geometry.world_from_voxel = glm::dmat3{{unit, 0, 0}, {0, 2 * unit, 0}, {0, 0, unit}};
    for (const double step : {0.1, 0.5, 1.0}) {
      const RenderRequest request{{{solid(cube, glm::vec3(1), 0.05F)}}, {0, 0, 2}, {.light = kUnshaded, .step = step}};
      EXPECT_NEAR(picture(request)[0].x, 255 * (1 - std::pow(0.95, 20)), 0.6 + 5 * step) << unit << " " << step;
    }
  }
}

TEST_P(Backends, SliceAnd3dAndReadoutAgreeOnABrightVoxel) {
  const glm::ivec3 bright(13, 4, 7);
  Volume volume = one_voxel({20, 15, 11}, bright);
  volume.geometry = skewed_geometry();
  const glm::dvec3 world = volume.geometry.world_from_voxel * glm::dvec4(bright, 1);
  EXPECT_EQ(read_voxel(volume, bright, 0).front(), 1);
  EXPECT_EQ(sample(volume, {.space = Space::World}, world), 1);

  const glm::ivec2 size(160, 120);
  SlicePlane plane = fitted_plane(volume, Space::Texel, 2, size);
  plane.center.z = bright.z + 0.5;
  const glm::dvec2 in_slice = centroid(picture(SliceRequest{{{{.volume = volume}}}, plane, {}, size}), size.x);
  EXPECT_LT(glm::distance(plane.at(in_slice, size), glm::dvec3(bright) + 0.5), 0.02);

  for (const RenderMode mode : kModes) {
    for (const bool orthographic : {false, true}) {
      const Camera camera{200, -25, 1.2, {0.05, 0, 0.02}, orthographic};
      const RenderRequest request{{{solid(volume, glm::vec3(1))}}, camera, {mode, kUnshaded, 0.1}, {}, size};
      const glm::dvec2 want = place_camera(camera, volume).project(world, size);
      EXPECT_LT(glm::distance(centroid(picture(request), size.x), want), 0.4) << name_of(mode);
    }
  }
}

// Seen from the corner of +x, +y and +z, right-handed axes follow each other anticlockwise.
TEST_P(Backends, ARightHandedShapeStaysRightHandedHoweverItIsStored) {
  for (const int flip : {1, -1}) {
    Volume arms = make_volume({{15, 15, 15}, ScalarType::F32, 3}, [&](glm::ivec3 v, int channel) {
      glm::ivec3 world = (v - 7) * glm::ivec3(flip, 1, 1);
      const int along = std::exchange(world[channel], 0);
      return along > 1 && world == glm::ivec3(0) ? 1 : 0;
    });
    arms.geometry.world_from_voxel[0][0] = flip;
    const auto shown =
        picture(RenderRequest{{{solid(arms, glm::vec3(1))}}, {45, 35}, {.light = kUnshaded}, {}, {80, 80}});
    const glm::dvec2 x_to_y = centroid(shown, 80, 1) - centroid(shown, 80, 0);
    const glm::dvec2 x_to_z = centroid(shown, 80, 2) - centroid(shown, 80, 0);
    EXPECT_LT(x_to_y.x * x_to_z.y - x_to_y.y * x_to_z.x, -100);  // negative, as rows run down
  }
}

TEST_P(Backends, ANanSpoilsOnlyTheRaysNearIt) {
  const Volume clean = float_volume({36, 26, 22}, blobs);
  const Volume spoilt =
      float_volume({36, 26, 22}, [](glm::ivec3 v) { return v == glm::ivec3(15, 7, 13) ? NAN : blobs(v); });
  for (const RenderMode mode : kModes) {
    const auto want = picture(blob_request(clean, mode));
    const auto got = picture(blob_request(spoilt, mode));
    int changed = 0;
    for (std::size_t i = 0; i < got.size(); ++i) changed += glm::distance(got[i], want[i]) > 6 ? 1 : 0;
    EXPECT_LT(changed, 40) << name_of(mode);
  }
}

TEST_P(Backends, ThePlaneAndOtherLayersLieAtTheRightDepth) {
  const glm::ivec3 dims(9, 21, 9);
  const auto wall = [&](int y) {
    return float_volume(dims, [=](glm::ivec3 v) { return std::abs(v.y - y) <= 1 ? 1 : 0; });
  };
  Volume coarse = float_volume({3, 7, 3}, [](glm::ivec3 v) { return v.y == 1 ? 1 : 0; });
  coarse.geometry.world_from_voxel = {{3, 0, 0, 0}, {0, 3, 0, 0}, {0, 0, 3, 0}, {1, 1, 1, 1}};
  const glm::dvec3 red(255, 0, 0);
  const glm::dvec3 green(0, 255, 0);
  for (const RenderMode mode : {RenderMode::Dvr, RenderMode::Iso}) {
    RenderRequest request{{{solid(wall(15), {1, 0, 0}), solid(coarse, {0, 1, 0})}}, {0, 0}, {mode, kUnshaded}};
    EXPECT_EQ(picture(request)[0], red);
    request.camera.azimuth = 180;
    EXPECT_EQ(picture(request)[0], green);

    request.scene.layers.pop_back();
    request.scene.layers[0].window = {-2, -1};  // the slice is white
    request.style.show_plane = true;
    request.plane = {{4, 9, 4}, {1, 0, 0}, {0, 0, 1}};
    EXPECT_EQ(picture(request)[0], glm::dvec3(255));
    request.camera.azimuth = 0;
    EXPECT_EQ(picture(request)[0], red);
    request.style.cut_at_plane = true;
    EXPECT_EQ(picture(request)[0], glm::dvec3(255));
    request.style = {.mode = mode, .light = kUnshaded, .crop_high = {1, 0.5, 1}};
    EXPECT_EQ(picture(request)[0], glm::dvec3(0));
  }
}

TEST_P(Backends, ThePlaneIn3dShowsTheSliceWhereItIs) {
  const glm::ivec3 bright(3, 11, 5);
  const Volume volume = one_voxel({16, 14, 12}, bright);
  for (const bool orthographic : {false, true}) {
    const RenderRequest request{{{{.volume = volume}}},
                                {.azimuth = 70, .elevation = 40, .orthographic = orthographic},
                                {.show_plane = true},
                                {{8, 7, 5.5}, {0.3, 0.1, 0}, {0, 0.2, 0}},
                                {200, 150}};
    const glm::dvec2 want = place_camera(request.camera, volume).project(bright, request.size);
    EXPECT_LT(glm::distance(centroid(picture(request), 200), want), 0.3);
  }
}

TEST_P(Backends, ShadowsDarkenWhatIsCoveredAndRepeatExactly) {
  const Volume shelf =
      float_volume({40, 40, 24}, [](glm::ivec3 v) { return v.z < 3 || (v.z / 2 == 4 && v.x > 20) ? 1 : 0; });
  RenderRequest request{
      {{solid(shelf, glm::vec3(0.6F))}}, {0, 30, 1.2}, {.shadows = true, .occlusion = true}, {}, {40, 30}};
  const auto shadowed = picture(request);
  EXPECT_EQ(picture(request), shadowed);
  request.style = {};
  const auto plain = picture(request);
  const auto ratio_at = [&](glm::dvec3 world) {
    const glm::ivec2 pixel = place_camera(request.camera, shelf).project(world, request.size);
    return shadowed[pixel.y * 40 + pixel.x].x / plain[pixel.y * 40 + pixel.x].x;
  };
  EXPECT_LT(ratio_at({30, 36, 2.5}), 0.85);
  EXPECT_GT(ratio_at({5, 25, 2.5}), 0.9);
}

}  // namespace
}  // namespace voxloupe
