#include "viewer/state/drawing.hpp"

#include <gtest/gtest.h>

namespace voxloupe {
namespace {

constexpr std::uint32_t kBlack = 0xff000000;

/// Two triangles from (low, low) to (high, high), with texels from 0 to `texels`.
Drawing square(float low, float high, std::uint32_t color, float texels = 0) {
  Drawing drawing;
  for (const glm::vec2 at : {glm::vec2(0, 0), {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}}) {
    drawing.corners.push_back({low + at * (high - low), at * texels, color});
  }
  return drawing;
}

TEST(Drawing, ASharedEdgeIsPaintedOnceAndNothingOutside) {
  std::vector<std::uint32_t> pixels(16, kBlack);
  paint(square(-50, 3, 0x800000ff), {4, 4}, pixels);
  for (int i = 0; i < 16; ++i) EXPECT_EQ(pixels[i], i % 4 < 3 && i / 4 < 3 ? 0xff000080 : kBlack) << i;
}

TEST(Drawing, LettersLieTexelOnPixel) {
  Drawing drawing = square(0, 2, 0xff00ff00, 2);
  drawing.letters = std::make_shared<Coverage>(Coverage{{2, 2}, {0, 255, 51, 0}});
  std::vector<std::uint32_t> pixels(4, kBlack);
  paint(drawing, {2, 2}, pixels);
  EXPECT_EQ(pixels, (std::vector<std::uint32_t>{kBlack, 0xff00ff00, 0xff003300, kBlack}));
}

TEST(Drawing, PremultipliedPixelsCoverByTheirAlpha) {
  std::vector<std::uint32_t> pixels(3, 0xffff0000);
  lay_over(std::vector<std::uint32_t>{0, 0x33000033, 0xff0000ff}, pixels);
  EXPECT_EQ(pixels, (std::vector<std::uint32_t>{0xffff0000, 0xffcc0033, 0xff0000ff}));
}

}  // namespace
}  // namespace voxloupe
