// Path tracing against answers that can be worked out by hand.
#include <numbers>

#include "core/kernel/tone_map.hpp"
#include "tests/engine/large_fixture.hpp"

namespace voxloupe {
namespace {

using std::numbers::pi;

class Paths : public Large {
 protected:
  /// A uniform medium of this extinction for each voxel, seen along -y by parallel rays, in the dark.
  static RenderRequest slab(glm::ivec3 dims, double extinction, glm::vec3 color = glm::vec3(1)) {
    const auto opacity = float(-std::expm1(-extinction));
    const Layer layer{.volume = float_volume(dims, [](glm::ivec3) { return 1; }),
                      .transfer = {{{0, color, opacity}, {2, color, opacity}}}};
    RenderRequest request{.scene = {{layer}}, .camera = {0, 0, 0.05, {}, true}, .size = {8, 8}};
    request.style.path = {.enabled = true,
                          .samples = 1024,
                          .bounces = 512,
                          .sky = {SkyKind::Uniform, nullptr, 0},
                          .sun = {.irradiance = 0},
                          .anisotropy = 0,
                          .surface = 0,
                          .denoise = false};
    return request;
  }

  /// A soft ball in a box of 24^3, with the studio's lights.
  static RenderRequest ball(int samples) {
    const Volume volume = float_volume(
        {24, 24, 24}, [](glm::ivec3 v) { return std::clamp(5 - glm::length(glm::dvec3(v) - 11.5) / 2, 0.0, 1.0); });
    RenderRequest request{
        .scene = {{{.volume = volume, .transfer = {{{0, glm::vec3(1), 0}, {1, glm::vec3(1), 0.8F}}}}}},
        .camera = {20, 15, 1},
        .size = {24, 24}};
    request.style.path = {.enabled = true, .samples = samples};
    return request;
  }

  glm::dvec3 mean_radiance(const RenderRequest& request) const {
    std::vector<glm::vec3> radiance;
    render_radiance(*engine, request, radiance);
    glm::dvec3 sum(0);
    for (const glm::vec3& pixel : radiance) sum += pixel;
    return sum / double(radiance.size());
  }

  /// What a slab of this optical depth scatters straight back from a sun behind the eye, for each unit of irradiance.
  static double single_scattering(double depth, double g) {
    return (1 - g) / (4 * pi * (1 + g) * (1 + g)) * -std::expm1(-2 * depth) / 2;
  }
};

INSTANTIATE_TEST_SUITE_P(Each, Paths, testing::Values(BackendChoice::Cpu, BackendChoice::Cuda),
                         [](const auto& choice) { return std::string(name_of(choice.param)); });

TEST_P(Paths, AWhiteMediumVanishesInAWhiteFurnace) {
  RenderRequest request = ball(16);
  request.scene.background = glm::vec4(1);
  request.style.path = {true, 16, kMostBounces, {SkyKind::Uniform, nullptr, 1}, {.irradiance = 0}, 0.5, 0};
  request.style.path.denoise = false;
  std::vector<glm::vec3> radiance;
  render_radiance(*engine, request, radiance);
  for (const glm::vec3& pixel : radiance) ASSERT_NEAR(pixel.g, 1, 2e-3);
  // A glossy coat loses a little.
  request.style.path.surface = 1;
  EXPECT_NEAR(mean_radiance(request).g, 0.985, 0.02);
}

TEST_P(Paths, ASlabLetsThroughWhatBeersLawSays) {
  for (const double extinction : {0.02, 0.11, 0.3}) {
    RenderRequest request = slab({30, 7, 30}, extinction, glm::vec3(0));
    request.scene.background = glm::vec4(1);
    EXPECT_NEAR(mean_radiance(request).r, std::exp(-7 * extinction), 0.006);
    request.style.crop_high.y = 0.5;
    EXPECT_NEAR(mean_radiance(request).r, std::exp(-3.5 * extinction), 0.006);
    request.style.cut_at_plane = true;
    request.plane = {{15, 2, 15}, {1, 0, 0}, {0, 0, 1}};
    EXPECT_NEAR(mean_radiance(request).r, std::exp(-2 * extinction), 0.006);
  }
}

TEST_P(Paths, TheExtinctionsOfLayersAndLabelsAdd) {
  RenderRequest request = slab({30, 8, 30}, 0.05);
  request.scene.background = glm::vec4(1);
  request.scene.layers.push_back(
      {.volume = make_volume({{30, 8, 30}, ScalarType::U8}, [](glm::ivec3 v, int) { return v.y < 3 ? 5 : 0; }),
       .style = LayerStyle::Labels,
       .opacity = 0.2F});
  request.style.path.bounces = 0;
  EXPECT_NEAR(mean_radiance(request).r, std::exp(-8 * 0.05) * std::pow(0.8, 3), 0.006);
}

TEST_P(Paths, SingleScatteringIsThatOfThePhaseFunctionAndTheAlbedo) {
  const glm::vec3 color(1, 0.7F, 0.3F);
  for (const double g : {0.0, 0.4, -0.6}) {
    RenderRequest request = slab({30, 8, 30}, 0.1, color);
    request.style.path.sun = {0, 0, false, 5, 0};
    request.style.path.bounces = 1;
    request.style.path.anisotropy = g;
    const glm::dvec3 ratios =
        mean_radiance(request) / (5 * single_scattering(0.8, g) * glm::dvec3(linear_from_srgb(color)));
    for (int c = 0; c < 3; ++c) EXPECT_NEAR(ratios[c], 1, 0.02) << g;
  }
}

TEST_P(Paths, ASmallBrightPartOfASkyActsAsTheSunDoes) {
  // Four pixels around +y, which is at both ends of the middle rows.
  const glm::ivec2 size(64, 32);
  SkyImage image{"sky.hdr", size, std::vector(std::size_t(size.x) * size.y, glm::vec3(0))};
  for (const int place : {15 * 64, 15 * 64 + 63, 16 * 64, 16 * 64 + 63}) image.pixels[place] = glm::vec3(100);
  const double irradiance = 100 * (4 * pi / 64) * 2 * std::sin(pi / 32);
  RenderRequest request = slab({60, 8, 60}, 0.1);
  request.style.path.sky = {.image = std::make_shared<SkyImage>(image), .radiance = 1};
  request.style.path.bounces = 1;
  EXPECT_NEAR(mean_radiance(request).r / (irradiance * single_scattering(0.8, 0)), 1, 0.025);
  request.style.path.sun = {0, 0, false, 2, 0};
  EXPECT_NEAR(mean_radiance(request).r / ((irradiance + 2) * single_scattering(0.8, 0)), 1, 0.025);
}

TEST_P(Paths, BricksGiveThePictureOfTheWholeTexture) {
  RenderRequest request = ball(48);
  request.scene.layers[0].volume = as_file(float_volume({120, 110, 100}, [](glm::ivec3 v) {
    return 0.06 * std::max(0.0, std::sin(v.x / 9.0) * std::sin(v.y / 11.0) + std::sin(v.z / 7.0) / 2);
  }));
  request.camera = {20, 15, 0.2, {}, true};
  request.style.path.surface = 0;  // which a coarser level has more of
  const glm::dvec3 whole = mean_radiance(request);
  limit_memory(4 << 20);
  std::vector<glm::vec3> unused;
  EXPECT_TRUE(render_radiance(*engine, request, unused).streamed);
  EXPECT_NEAR(mean_radiance(request).g / whole.g, 1, 0.04);
}

TEST_P(Paths, TheSameSeedGivesTheSamePictureHoweverItIsCutIntoBands) {
  RenderRequest request = ball(5);
  const auto drawn = [&](int rows) {
    std::vector<std::uint32_t> pixels(voxel_count({request.size, 1}));
    for (Film film; !film.converged;) render_pass(*engine, request, film, {pixels.data()}, {}, rows);
    return pixels;
  };
  const auto first = drawn(24);
  EXPECT_EQ(drawn(5), first);
  request.style.path.seed = 1;
  EXPECT_NE(drawn(24), first);
}

TEST_P(Paths, TheDenoiserHelpsTheFirstPathsAndFadesOut) {
  const auto drawn = [&](int samples, bool denoise) {
    RenderRequest request = ball(samples);
    request.size = {48, 48};
    request.style.path.denoise = denoise;
    return picture(request);
  };
  const auto converged = drawn(512, false);
  EXPECT_GT(psnr(drawn(2, true), converged), psnr(drawn(2, false), converged) + 3);
  EXPECT_GT(psnr(drawn(512, true), converged), 42);
}

TEST_P(Paths, APictureStopsOnceItHasConverged) {
  const RenderRequest request = ball(0);
  std::vector<std::uint32_t> pixels(voxel_count({request.size, 1}));
  Film film;
  while (!film.converged) render_pass(*engine, request, film, {pixels.data()});
  EXPECT_LT(film.passes, pass_count(request));
  EXPECT_GT(psnr(picture(request), picture(ball(1024))), 36);
}

TEST_P(Paths, TheKeyLightLightsItsOwnSideAndBoundariesLeaveAUniformMediumClear) {
  RenderRequest request = ball(0);
  request.style.path.enabled = false;
  request.style.light = {0, 1, 0};
  const glm::dvec2 middle = centroid(picture(request), 24);
  request.style.key_light = {60, 0};
  EXPECT_GT(centroid(picture(request), 24).x, middle.x + 1.5);
  request.style.key_light = {0, 60};
  EXPECT_LT(centroid(picture(request), 24).y, middle.y - 1.5);

  // The ball's edge falls by 0.5 in a voxel.
  request.scene.layers[0].boundaries = 10;
  const auto faint = picture(request);
  request.style.marching = Marching::Plain;
  EXPECT_GT(psnr(faint, picture(request)), 42);
  EXPECT_GT(lit_pixels(faint), 50);
  for (const bool traced : {false, true}) {
    RenderRequest uniform = slab({8, 8, 8}, 1, glm::vec3(0));
    uniform.scene.background = glm::vec4(1);
    uniform.scene.layers[0].boundaries = 0.1;
    uniform.style.path.enabled = traced;
    uniform.style.light = {1, 0, 0};
    EXPECT_EQ(lit_pixels(picture(uniform)), 64);
  }
}

}  // namespace
}  // namespace voxloupe
