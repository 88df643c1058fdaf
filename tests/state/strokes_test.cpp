#include "viewer/state/strokes.hpp"

#include <algorithm>
#include <cmath>

#include "tests/state/views.hpp"

namespace voxloupe {
namespace {

constexpr glm::ivec2 kStrokeSize(100, 3);
constexpr std::uint32_t kUnpainted = 0xff000000;
constexpr std::uint32_t kStrokeColor = 0xff0000ff;

/// The middle row after a line along it from depth 1000 to 3000, across a wall at depth 2000.
std::vector<std::uint32_t> row_across_wall(bool orthographic, std::uint32_t wall_alpha, int begin = 0, int end = 100) {
  View view = numbered_view();
  view.camera.orthographic = orthographic;
  Strokes strokes(view, view.volume_size);
  strokes.add({0, 1.5, 1000}, {100, 1.5, 3000}, 1, kStrokeColor);
  std::vector<std::uint32_t> pixels(300, kUnpainted);
  paint(strokes, {std::vector(300, wall_alpha << 24), std::vector(300, 2000.0F)}, kStrokeSize, begin, end, pixels);
  EXPECT_EQ(std::count(pixels.begin(), pixels.begin() + 100, kUnpainted), 100);
  return {pixels.begin() + 100, pixels.begin() + 200};
}

TEST(Strokes, ALineEntersAWallWhereItsDepthIsTheWalls) {
  EXPECT_EQ(std::ranges::count(row_across_wall(true, 255), kStrokeColor), 50);
  // The nearer half of a line takes more of a perspective picture: 1/2000 is 3/4 of the way from 1/1000 to 1/3000.
  EXPECT_EQ(std::ranges::count(row_across_wall(false, 255), kStrokeColor), 75);
  EXPECT_EQ(row_across_wall(false, 255).back(), kUnpainted);
}

TEST(Strokes, ATranslucentWallOnlyDimsIt) { EXPECT_EQ(row_across_wall(true, 204).back(), 0xff000033); }

TEST(Strokes, OnlyTheGivenColumnsArePainted) {
  const std::vector<std::uint32_t> row = row_across_wall(true, 0, 10, 30);
  for (int x = 0; x < 100; ++x) EXPECT_EQ(row[x], x >= 10 && x < 30 ? kStrokeColor : kUnpainted) << x;
}

TEST(Strokes, ASurfaceDoesNotHideADotThatLiesOnIt) {
  const View view = numbered_view();
  Strokes strokes(view, view.volume_size);
  strokes.add({50.5, 1.5, 30}, {50.5, 1.5, 30}, 3, kStrokeColor);
  std::vector<std::uint32_t> pixels(300, kUnpainted);
  paint(strokes, {std::vector(300, kUnpainted), std::vector(300, 29.9F)}, kStrokeSize, 0, 100, pixels);
  EXPECT_EQ(std::ranges::count(pixels, kStrokeColor), 5);
}

TEST(Strokes, EndsFarOutsideAreClippedAndThoseThatAreNotNumbersDropped) {
  const View view = numbered_view();
  Strokes strokes(view, view.volume_size);
  strokes.add({NAN, 0, 30}, {5, 1, 30}, 1, kStrokeColor);
  strokes.add({0, 0, 30}, {5, 1e300, 30}, 1, kStrokeColor);
  strokes.add({7.5, -1e12, 30}, {7.5, 1e12, 30}, 1, kStrokeColor);
  std::vector<std::uint32_t> pixels(300, kUnpainted);
  paint(strokes, {}, kStrokeSize, 0, 100, pixels);
  for (int i = 0; i < 300; ++i) EXPECT_EQ(pixels[i], i % 100 == 7 ? kStrokeColor : kUnpainted) << i;
}

}  // namespace
}  // namespace voxloupe
