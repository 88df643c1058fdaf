#include "viewer/state/drawing.hpp"

#include <algorithm>
#include <array>
#include <glm/packing.hpp>

namespace voxloupe {
namespace {

/// The first pixel whose centre is at or past a position.
int first_pixel(double position, int count) { return int(std::clamp(std::ceil(position - 0.5), 0.0, double(count))); }

double x_at(glm::dvec2 upper, glm::dvec2 lower, double y) {
  return upper.x + (lower.x - upper.x) * (y - upper.y) / (lower.y - upper.y);
}

void paint_triangle(std::array<Drawing::Corner, 3> corners, const Coverage* letters, glm::ivec2 size,
                    std::span<std::uint32_t> pixels) {
  std::ranges::sort(corners, {}, [](const Drawing::Corner& corner) { return corner.position.y; });
  const auto& [a, b, c] = corners;
  const glm::dvec2 top = a.position;
  const glm::dvec2 middle = b.position;
  const glm::dvec2 bottom = c.position;
  const glm::dmat2 sides(middle - top, bottom - top);
  if (!std::isnormal(glm::determinant(sides))) return;
  const glm::dmat2 shares_from_offset = glm::inverse(sides);
  const glm::mat3x4 colors(glm::unpackUnorm4x8(a.color), glm::unpackUnorm4x8(b.color), glm::unpackUnorm4x8(c.color));
  const glm::mat3x2 texels(a.texel, b.texel, c.texel);
  const bool lettered = letters != nullptr && (a.texel != b.texel || a.texel != c.texel);

  for (int y = first_pixel(top.y, size.y); y < first_pixel(bottom.y, size.y); ++y) {
    const double row = y + 0.5;
    const double one = x_at(top, bottom, row);
    const double other = row < middle.y ? x_at(top, middle, row) : x_at(middle, bottom, row);
    const int end = first_pixel(std::max(one, other), size.x);
    for (int x = first_pixel(std::min(one, other), size.x); x < end; ++x) {
      const glm::dvec2 shares = shares_from_offset * (glm::dvec2(x + 0.5, row) - top);
      const glm::vec3 weights(1 - shares.x - shares.y, shares);
      glm::vec4 color = colors * weights;
      if (lettered) {
        // Text lies texel on pixel, so it needs no filter.
        const glm::ivec2 at = glm::clamp(glm::ivec2(texels * weights), glm::ivec2(0), letters->size - 1);
        color.a *= float(letters->texels[std::size_t(at.y) * letters->size.x + at.x]) / 255;
      }
      std::uint32_t& pixel = pixels[std::size_t(y) * size.x + x];
      pixel = glm::packUnorm4x8(glm::mix(glm::unpackUnorm4x8(pixel), glm::vec4(glm::vec3(color), 1), color.a));
    }
  }
}

}  // namespace

void paint(const Drawing& drawing, glm::ivec2 size, std::span<std::uint32_t> pixels) {
  const std::vector<Drawing::Corner>& corners = drawing.corners;
  for (std::size_t i = 0; i + 2 < corners.size(); i += 3) {
    paint_triangle({corners[i], corners[i + 1], corners[i + 2]}, drawing.letters.get(), size, pixels);
  }
}

void lay_over(std::span<const std::uint32_t> above, std::span<std::uint32_t> beneath) {
  for (std::size_t i = 0; i < above.size(); ++i) {
    const std::uint32_t through = 255 - (above[i] >> 24);
    std::uint32_t blended = 0;
    for (int shift = 0; shift < 32; shift += 8) {
      const std::uint32_t sum = (above[i] >> shift & 255) + ((beneath[i] >> shift & 255) * through + 127) / 255;
      blended |= std::min(sum, 255U) << shift;
    }
    beneath[i] = blended;
  }
}

}  // namespace voxloupe
