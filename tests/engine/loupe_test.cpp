#include "core/engine/loupe.hpp"

#include "core/engine/difference.hpp"
#include "tests/engine/fixture.hpp"

namespace voxloupe {
namespace {

TEST_P(Backends, TheLoupeExplainsWhatEachFilterReturns) {
  Layer layer{noise({{45, 6, 33}, ScalarType::F32, 2})};
  layer.volume.geometry = skewed_geometry();
  for (const Space space : {Space::Texel, Space::Normalized, Space::World}) {
    for (const Address mode : kCudaModes) {
      Sampler sampler{.address = all_axes(mode), .space = space, .border = 9};
      for (const glm::dvec3 texel : random_points(glm::dvec3(-8), {53, 8, 40}, 4)) {
        const glm::dvec3 point = transform_point(glm::inverse(texel_from_space(layer.volume, space)), texel);
        const LoupeReading reading = inspect_point(*engine, layer, layer.volume, sampler, point);
        glm::dvec2 sum(0);
        for (const auto& corner : reading.corners) sum += double(corner.weight) * glm::dvec2(corner.values[1] / 256, 1);
        EXPECT_EQ(sum.y, 256);
        EXPECT_NEAR(sum.x, reading.filtered[int(Filter::Linear)][1], 1e-4);
        for (const Filter filter : {Filter::Point, Filter::Linear, Filter::Exact, Filter::Cubic}) {
          sampler.filter = filter;
          EXPECT_NEAR(reading.filtered[int(filter)][1], sample_points(*engine, layer, sampler, {&point, 1})[1], 2e-3)
              << name_of(filter) << " " << name_of(mode) << " " << name_of(space);
        }
        EXPECT_EQ(reading.address[0], space == Space::Texel && mode != Address::Border ? Address::Clamp : mode);
      }
    }
  }
}

TEST_P(Backends, TheDifferenceOfPointAndLinearOnARampIsASawtooth) {
  const Layer ramp{float_volume({8, 2, 2}, [](glm::ivec3 v) { return 16 * v.x; })};
  const SliceRequest linear{{{ramp}}, {{4, 1, 1}, {0.25, 0, 0}, {0, 0.01, 0}}, {}, {16, 300}};
  SliceRequest point = linear;
  point.scene.sampler.filter = Filter::Point;
  std::vector<std::uint32_t> pixels(16 * 300);
  const Difference difference = draw_difference(*engine, point, linear, {pixels.data()});
  EXPECT_EQ(difference.pixels, 16 * 200);
  EXPECT_EQ(difference.largest, 6);  // the differences are 6, 2, -2 and -6 in each voxel
  EXPECT_NEAR(difference.rms, std::sqrt(20), 1e-9);
  EXPECT_EQ(pixels[150 * 16], 0xff2604b4);
  EXPECT_EQ(pixels[150 * 16 + 3], 0xffc04c3b);
  EXPECT_EQ(pixels[0], 0xff000000);
}

TEST_P(Backends, TheDifferenceOf3dPicturesIsInLevels) {
  const Layer grey{.volume = float_volume({4, 4, 4}, [](glm::ivec3) { return 0.4; })};
  const RenderRequest dim{.scene = {{grey}}, .style = {RenderMode::Mip}, .size = {30, 20}};
  RenderRequest bright = dim;
  bright.scene.layers[0].window.high = 0.5;
  std::vector<std::uint32_t> pixels(30 * 20);
  const Difference difference = draw_difference(*engine, bright, dim, {pixels.data()});
  EXPECT_EQ(difference.largest, 102);
  EXPECT_EQ(difference.rms, 102);
  EXPECT_EQ(difference.pixels, lit_pixels(picture(dim)));
}

}  // namespace
}  // namespace voxloupe
