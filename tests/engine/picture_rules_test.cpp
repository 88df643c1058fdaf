// The rules of "What the picture shows" in docs/window.md, against values worked out by hand. The plain march shares
// these rules with the marcher, and so cannot check them.

#include <algorithm>

#include "core/kernel/paint.hpp"
#include "tests/engine/fixture.hpp"

namespace voxloupe {
namespace {

constexpr Light kFlatLight{1, 0, 0};
constexpr Light kHeadlight{0, 1, 0};  // a pixel is then as bright as its cosine
constexpr glm::ivec3 kCube(12);
const Camera kFromFront{.azimuth = 0, .elevation = 0, .orthographic = true};  // looks along -y

Layer medium(const Volume& volume, glm::vec3 color, float opacity) {
  return {
      .volume = volume, .transfer = {{{0.2, color, 0}, {0.3, color, opacity}}}, .level = 0.25, .surface_color = color};
}

Volume slab(int first_y, int last_y) {
  return float_volume(kCube, [=](glm::ivec3 v) { return v.y >= first_y && v.y <= last_y ? 1 : 0; });
}

void expect_color(glm::dvec3 got, glm::dvec3 want, double tolerance = 1) {
  for (int c = 0; c < 3; ++c) EXPECT_NEAR(got[c], want[c], tolerance) << "channel " << c;
}

TEST_P(Backends, ALabelsOpacityIsAppliedOnce) {
  const Layer layer{.volume = slab(4, 7), .style = LayerStyle::Labels, .opacity = 0.2F};
  const glm::dvec3 color = 255.0F * label_color(1);
  RenderRequest request{{{layer}}, kFromFront, {.light = kFlatLight, .step = 0.3}};
  expect_color(picture(request)[0], color * (1 - std::pow(0.8, 4)), 6);
  request.style.mode = RenderMode::Iso;  // its front and its back
  expect_color(picture(request)[0], color * (1 - 0.8 * 0.8));
}

TEST_P(Backends, ABallOfOneLabelIsLitAsASphere) {
  const Volume ball =
      float_volume(glm::ivec3(32), [](glm::ivec3 v) { return glm::length(glm::dvec3(v) - 15.5) < 12 ? 3 : 0; });
  const RenderRequest request{{{{.volume = ball, .style = LayerStyle::Labels}}},
                              {.azimuth = 30, .distance = 1, .orthographic = true},
                              {.light = kHeadlight},
                              {},
                              {64, 64}};
  const auto got = picture(request);
  const double pixel = 2 * place_camera(request.camera, ball).half_height / 64;
  const double full = 255 * glm::length(label_color(3));
  std::vector<double> errors;
  for (int i = 0; i < 64 * 64; ++i) {
    const double sine = glm::length(glm::dvec2(i % 64, i / 64) - 31.5) * pixel / 12;
    if (sine < 0.9) errors.push_back(std::abs(glm::length(got[i]) / full - std::sqrt(1 - sine * sine)));
  }
  std::ranges::sort(errors);
  EXPECT_LT(errors[errors.size() / 2], 0.04);
  EXPECT_LT(errors.back(), 0.35);  // a voxel's own faces would be off by up to 0.6
}

TEST_P(Backends, EqualRedAndGreenAddToYellowInEitherOrder) {
  const Volume both =
      make_volume({kCube, ScalarType::U8, 2}, [](glm::ivec3 v, int) { return v.y > 3 && v.y < 8 ? 1 : 0; });
  for (const float opacity : {0.1F, 1.0F}) {
    std::vector<Layer> layers{medium(both, {1, 0, 0}, opacity), medium(both, {0, 1, 0}, opacity)};
    for (int c = 0; c < 2; ++c) {
      layers[c].channels = {ChannelMode::Single, c};
      layers[c].blend = Blend::Add;
    }
    const double alone = picture(RenderRequest{{{layers[0]}}, kFromFront, {.light = kFlatLight}})[0].x;
    ASSERT_GT(alone, 80);
    expect_color(picture(RenderRequest{{layers}, kFromFront, {.light = kFlatLight}})[0], {alone, alone, 0});
    std::ranges::reverse(layers);
    expect_color(picture(RenderRequest{{layers}, kFromFront, {.light = kFlatLight}})[0], {alone, alone, 0});
  }
}

TEST_P(Backends, FacesAtTheEdgeTheCropAndTheCutAreFlatAndEvenlyLit) {
  // Most corners are empty, so that an isosurface's object is the noisy solid.
  const glm::ivec3 dims(40, 16, 40);
  const Volume grainy = float_volume(dims, [&](glm::ivec3 v) { return v.x % 39 == 0 ? 0 : uniform(0.6, 1); });
  const Layer labels{.volume = float_volume(dims, [](glm::ivec3) { return 2; }), .style = LayerStyle::Labels};
  const Camera camera{.azimuth = 25, .elevation = 0, .distance = 0.4, .orthographic = true};
  for (const Layer& layer : {medium(grainy, glm::vec3(1), 0.9F), labels}) {
    const glm::dvec3 color = 255.0F * (layer.style == LayerStyle::Labels ? label_color(2) : glm::vec3(1));
    for (const RenderMode mode : {RenderMode::Dvr, RenderMode::Iso}) {
      for (const RenderStyle& style :
           {RenderStyle{mode, kHeadlight}, RenderStyle{.mode = mode, .light = kHeadlight, .crop_high = {1, 0.7, 1}},
            RenderStyle{.mode = mode, .light = kHeadlight, .cut_at_plane = true}}) {
        const auto got =
            picture(RenderRequest{{{layer}}, camera, style, {{20, 8.3, 20}, {1, 0, 0}, {0, 0, 1}}, {16, 16}});
        const auto [darkest, brightest] =
            std::ranges::minmax(got, {}, [](glm::dvec3 pixel) { return glm::length(pixel); });
        SCOPED_TRACE(fmt::format("{} {}, cropped {}, cut {}", name_of(layer.style), name_of(mode), style.cropped(),
                                 style.cut_at_plane));
        expect_color(darkest, color * std::cos(glm::radians(25.0)), 3);
        expect_color(brightest, darkest, 2);
      }
    }
  }
}

TEST_P(Backends, AnIsosurfaceIsCappedOnTheObjectsSideOnly) {
  for (const double sign : {1.0, -1.0}) {  // a bright ball, and a distance field
    const Volume ball =
        float_volume(glm::ivec3(24), [=](glm::ivec3 v) { return sign * (7 - glm::length(glm::dvec3(v) - 11.5)); });
    const Layer layer{.volume = ball, .level = 0, .surface_color = glm::vec3(1)};
    const RenderStyle style{.mode = RenderMode::Iso, .light = kHeadlight, .crop_high = {1, 0.5, 1}};
    const RenderRequest request{{{layer}}, kFromFront, style, {}, {48, 48}};
    const auto got = picture(request);
    const auto at = [&](glm::dvec3 world) {
      const glm::ivec2 pixel = place_camera(request.camera, ball).project(world, request.size);
      return got[pixel.y * 48 + pixel.x];
    };
    expect_color(at({16.5, 11.5, 11.5}), glm::dvec3(255));  // the bowl behind the cap would be darker here
    expect_color(at({21, 11.5, 21}), glm::dvec3(0));
  }
}

TEST_P(Backends, ASurfaceAndAMipStandInsideATranslucentVolume) {
  const Layer fog = medium(slab(0, 11), {0, 0, 1}, 0.1F);
  Layer inner = medium(slab(3, 5), {1, 0, 0}, 1);
  inner.level = 0.5;  // six voxels deep
  inner.mode = RenderMode::Iso;
  RenderRequest request{{{fog, inner}}, kFromFront, {.light = kFlatLight, .step = 0.1}};
  const double through = std::pow(0.9, 6);
  expect_color(picture(request)[0], 255.0 * glm::dvec3(through, 0, 1 - through), 3);

  request.scene.layers[1].mode = RenderMode::Mip;
  request.scene.layers[1].window = {0, 2};
  EXPECT_NEAR(picture(request)[0].x, 255 * 0.5 * through, 3);
  request.scene.layers[0] = medium(slab(8, 11), {0, 0, 1}, 1);
  expect_color(picture(request)[0], {0, 0, 255});
}

TEST_P(Backends, AThresholdShowsAllAboveItAndNothingBelow) {
  for (const double ramp : {0.0, 1.0}) {
    for (const int value : {30000, 30001}) {
      const Layer layer{
          .volume = make_volume({kCube, ScalarType::U16, 1}, [=](glm::ivec3, int) { return value; }),
          .transfer = {{{0, {}, 0}, {30001 - ramp, {1, 1, 1}, 0}, {30001, {1, 1, 1}, 1}, {65535, {1, 0, 0}, 1}}}};
      expect_color(picture(RenderRequest{{{layer}}, kFromFront, {.light = kFlatLight}})[0],
                   glm::dvec3(value == 30001 ? 255 : 0));
    }
  }
}

TEST_P(Backends, DepthIsWhereARayBecomesHalfOpaque) {
  const Volume wall = slab(2, 6);
  const double eye = place_camera(kFromFront, wall).eye.y;
  const auto depth = [&](const Layer& layer, RenderMode mode) {
    std::uint32_t pixel = 0;
    float found = 0;
    render(*engine, {{{layer}}, kFromFront, {.mode = mode, .step = 0.1}}, {&pixel, false, &found});
    return found;
  };
  EXPECT_NEAR(depth(medium(wall, glm::vec3(1), 1), RenderMode::Iso), eye - 6.75, 0.01);
  EXPECT_NEAR(depth(medium(wall, glm::vec3(1), 0.25F), RenderMode::Dvr), eye - 6.75 + std::log(0.5) / std::log(0.75),
              0.15);
  EXPECT_EQ(depth(medium(wall, glm::vec3(1), 0.05F), RenderMode::Dvr), INFINITY);
  EXPECT_EQ(depth(medium(wall, glm::vec3(1), 1), RenderMode::Mip), INFINITY);
}

TEST_P(Backends, APictureDrawnInBandsIsThatDrawnWhole) {
  const Volume grainy = float_volume({20, 18, 16}, [&](glm::ivec3) { return uniform(0, 0.4); });
  for (const RenderStyle& style :
       {RenderStyle{.show_plane = true}, RenderStyle{.mode = RenderMode::Mip, .jitter = true},
        RenderStyle{.shadows = true}}) {
    const RenderRequest request{
        {{medium(grainy, {1, 0.6, 0.2}, 0.3F)}}, {}, style, {{9, 9, 9}, {1, 0, 0}, {0, 1, 1}}, {21, 19}};
    std::vector<std::uint32_t> whole(std::size_t(21) * 19);
    std::vector<std::uint32_t> banded(whole.size());
    render(*engine, request, {whole.data()});
    int steps = 0;
    for (Film film; film.passes < pass_count(request); ++steps)
      render_pass(*engine, request, film, {banded.data()}, {}, 7);
    EXPECT_EQ(steps, 3 * pass_count(request));
    // The rays of a packet share some choices, which may change a value's last bits.
    int largest = 0;
    for (std::size_t i = 0; i < whole.size(); ++i) {
      largest = std::max(largest, int(255.5F * greatest(glm::abs(unpack_color(banded[i]) - unpack_color(whole[i])))));
    }
    EXPECT_LE(largest, 1) << name_of(style.mode) << " " << style.shadows;
  }
}

}  // namespace
}  // namespace voxloupe
