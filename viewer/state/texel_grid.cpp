#include "viewer/state/texel_grid.hpp"

#include <algorithm>

#include "viewer/state/plane_edits.hpp"

namespace voxloupe {
namespace {

constexpr double kFarthestTexel = 0x1p23;  // past it a float cannot hold a texel's centre

double perp_dot(glm::dvec2 a, glm::dvec2 b) { return a.x * b.y - a.y * b.x; }

double twice_area(const TexelGrid::Polygon& polygon) {
  double sum = 0;
  for (std::size_t i = 2; i < polygon.size(); ++i)
    sum += perp_dot(polygon[i - 1] - polygon[0], polygon[i] - polygon[0]);
  return sum;
}

}  // namespace

glm::dvec2 TexelGrid::Cell::center() const {
  glm::dvec2 sum(0);
  for (std::size_t i = 2; i < outline.size(); ++i) {
    sum += (outline[0] + outline[i - 1] + outline[i]) * perp_dot(outline[i - 1] - outline[0], outline[i] - outline[0]);
  }
  return sum / (3 * twice_area(outline));
}

bool TexelGrid::Cell::holds(glm::dvec2 size) const {
  const glm::dvec2 middle = center();
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const glm::dvec2 side = outline[(i + 1) % outline.size()] - outline[i];
    const double needed = (std::abs(side.x) * size.y + std::abs(side.y) * size.x) / 2;
    if (perp_dot(side, middle - outline[i]) < needed - 1e-6) return false;
  }
  return true;
}

TexelGrid::TexelGrid(const SlicePlane& plane, glm::dvec2 size, glm::ivec3 dims, const AddressModes& address)
    : plane_(plane), size_(size), covered_{{0, 0}, {size.x, 0}, size, {0, size.y}} {
  for (int axis = 0; axis < 3; ++axis) {
    const bool ends = address[axis] == Address::None;
    covered_ = between(covered_, axis, ends ? 0 : -kFarthestTexel, ends ? dims[axis] : kFarthestTexel);
  }
}

double TexelGrid::spacing() const {
  const glm::dvec3 squares = plane_.x_delta * plane_.x_delta + plane_.y_delta * plane_.y_delta;
  return 1 / std::sqrt(squares[dominant_axis(squares)]);
}

std::vector<TexelGrid::Line> TexelGrid::lines() const {
  std::vector<Line> all;
  if (covered_.empty()) return all;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [first, last] = reach(covered_, axis);
    for (int k = first + 1; k <= last; ++k) {
      Polygon ends;
      for (std::size_t i = 0; i < covered_.size(); ++i) {
        const glm::dvec2 next = covered_[(i + 1) % covered_.size()];
        const double a = coordinate(covered_[i], axis) - k;
        const double b = coordinate(next, axis) - k;
        if ((a < 0) != (b < 0)) ends.push_back(glm::mix(covered_[i], next, a / (a - b)));
      }
      if (ends.size() >= 2) all.push_back({ends[0], ends[1]});
    }
  }
  return all;
}

std::vector<TexelGrid::Cell> TexelGrid::cells() const {
  if (covered_.empty()) return {};
  std::vector<Cell> all{{glm::ivec3(0), covered_}};
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<Cell> parts;
    for (const Cell& cell : all) {
      const auto [first, last] = reach(cell.outline, axis);
      for (int k = first; k <= last; ++k) {
        Cell part{cell.texel, between(cell.outline, axis, k, k + 1)};
        part.texel[axis] = k;
        if (twice_area(part.outline) > 1e-6) parts.push_back(std::move(part));
      }
    }
    all = std::move(parts);
  }
  return all;
}

std::pair<int, int> TexelGrid::reach(const Polygon& polygon, int axis) const {
  const auto [low, high] =
      std::ranges::minmax(polygon, {}, [&](glm::dvec2 corner) { return coordinate(corner, axis); });
  return {int(std::floor(coordinate(low, axis))), int(std::floor(coordinate(high, axis)))};
}

TexelGrid::Polygon TexelGrid::between(Polygon polygon, int axis, double low, double high) const {
  for (const double way : {1, -1}) {
    const auto depth = [&](glm::dvec2 corner) { return way * (coordinate(corner, axis) - (way > 0 ? low : high)); };
    Polygon kept;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      const glm::dvec2 next = polygon[(i + 1) % polygon.size()];
      const double a = depth(polygon[i]);
      const double b = depth(next);
      if (a >= 0) kept.push_back(polygon[i]);
      if (a * b < 0) kept.push_back(glm::mix(polygon[i], next, a / (a - b)));
    }
    polygon = std::move(kept);
  }
  return polygon;
}

bool zoomed_in(const Volume& volume, const SlicePlane& plane, glm::dvec2 size) {
  const auto [low, high] = box_in_picture(volume, plane, size);
  return glm::any(glm::greaterThan(high - low, size * 1.1));
}

}  // namespace voxloupe
