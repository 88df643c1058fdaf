#include "viewer/state/strokes.hpp"

#include <algorithm>
#include <cmath>
#include <glm/packing.hpp>

namespace voxloupe {
namespace {

/// A stroke stays whole on a surface whose depth changes by up to so many pixels for each pixel across it, as the
/// slice's does when it is seen from 14 degrees above.
constexpr double kSteepestSlope = 4;

bool is_finite(glm::vec3 point) { return std::isfinite(point.x + point.y + point.z); }

int clamped_floor(double position, int least, int most) {
  return int(std::clamp(std::floor(position), double(least), double(most)));
}

/// The least and the greatest x of the part of a line that is within `reach` of the height `y`.
std::pair<double, double> extent_near(glm::dvec2 from, glm::dvec2 to, double y, double reach) {
  if (from.y == to.y) return std::minmax(from.x, to.x);
  const auto x_at_height = [&](double height) {
    return glm::mix(from.x, to.x, std::clamp((height - from.y) / (to.y - from.y), 0.0, 1.0));
  };
  return std::minmax({x_at_height(y - reach), x_at_height(y + reach)});
}

/// A stroke at one point of the picture.
struct Fragment {
  double coverage;
  double depth;
};

Fragment fragment_at(const Stroke& stroke, bool orthographic, glm::dvec2 position) {
  const glm::dvec2 from = stroke.from;
  const glm::dvec2 span = glm::dvec2(stroke.to) - from;
  const double share = std::clamp(glm::dot(position - from, span) / std::max(glm::dot(span, span), 1e-12), 0.0, 1.0);
  const double first = stroke.from.z;
  const double last = stroke.to.z;
  // In perspective, it is the depth's reciprocal that is linear in the picture.
  return {std::clamp(stroke.radius + 0.5 - glm::distance(position, from + span * share), 0.0, 1.0),
          orthographic ? glm::mix(first, last, share) : 1 / glm::mix(1 / first, 1 / last, share)};
}

}  // namespace

Strokes::Strokes(const View& view, glm::dvec2 size)
    : orthographic_(view.camera.orthographic),
      pixel_length_(2 * place_camera(view.camera, view.base()).half_height / size.y),
      step_length_(view.style.step * view.base().geometry.smallest_spacing()) {}

void Strokes::add(glm::dvec3 from, glm::dvec3 to, double width, std::uint32_t color) {
  const double bias = step_length_ + kSteepestSlope * (width / 2 + 1) * pixel_length_;
  for (glm::dvec3* end : {&from, &to}) end->z = std::max(end->z - bias, end->z / 2);
  const Stroke stroke{from, to, float(width / 2), color};
  if (is_finite(stroke.from) && is_finite(stroke.to)) strokes_.push_back(stroke);
}

void paint(const Strokes& strokes, const Occluder& occluder, glm::ivec2 size, int begin, int end,
           std::span<std::uint32_t> pixels) {
  for (const Stroke& stroke : strokes.all()) {
    const glm::vec4 color = glm::unpackUnorm4x8(stroke.color);
    const double reach = stroke.radius + 1;
    const auto [top, bottom] = std::minmax(stroke.from.y, stroke.to.y);
    for (int y = clamped_floor(top - reach, 0, size.y); y < clamped_floor(bottom + reach + 1, 0, size.y); ++y) {
      const auto [left, right] = extent_near(stroke.from, stroke.to, y + 0.5, reach);
      for (int x = clamped_floor(left - reach, begin, end); x < clamped_floor(right + reach + 1, begin, end); ++x) {
        const std::size_t index = std::size_t(y) * size.x + x;
        const Fragment fragment = fragment_at(stroke, strokes.orthographic(), {x + 0.5, y + 0.5});
        const bool behind = !occluder.depths.empty() && occluder.depths[index] < fragment.depth;
        const double occlusion = behind ? glm::unpackUnorm4x8(occluder.colors[index]).a : 0;
        const auto opacity = float(color.a * fragment.coverage * (1 - occlusion));
        pixels[index] =
            glm::packUnorm4x8(glm::mix(glm::unpackUnorm4x8(pixels[index]), glm::vec4(glm::vec3(color), 1), opacity));
      }
    }
  }
}

}  // namespace voxloupe
