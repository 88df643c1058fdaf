#include "core/volume/cube_cases.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <vector>

namespace voxloupe {
namespace {

using CubeEdge = std::uint8_t;

CubeEdge edge_between(unsigned a, unsigned b) { return CubeEdge(8 * std::countr_zero(a ^ b) + (a & b)); }

bool share_face(CubeEdge a, CubeEdge b) { return (~(a ^ b) & 7 & ~(1 << a / 8) & ~(1 << b / 8)) != 0; }

/// The surface's outline on the cell's faces: from each edge that it crosses to the next.
std::map<CubeEdge, CubeEdge> outline_of(unsigned inside) {
  std::map<CubeEdge, CubeEdge> next;
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    const unsigned u = 1U << (axis + 1) % 3, v = 1U << (axis + 2) % 3, w = 1U << axis;
    // Counter-clockwise, as seen from outside the cell.
    const std::array ring = face % 2 == 1 ? std::array{w, w + u, w + u + v, w + v} : std::array{0U, v, u + v, u};
    const auto is_inside = [&](int i) { return (inside >> ring[i % 4] & 1) != 0; };
    for (int entry = 0; entry < 4; ++entry) {
      if (is_inside(entry) || !is_inside(entry + 1)) continue;
      int exit = entry + 1;
      while (is_inside(exit + 1)) ++exit;
      next[edge_between(ring[entry], ring[(entry + 1) % 4])] = edge_between(ring[exit % 4], ring[(exit + 1) % 4]);
    }
  }
  return next;
}

CubeCase case_of(unsigned inside) {
  CubeCase found;
  std::map<CubeEdge, CubeEdge> next = outline_of(inside);
  while (!next.empty()) {
    std::vector<CubeEdge> loop;
    for (CubeEdge edge = next.begin()->first; next.contains(edge); edge = next.extract(edge).mapped())
      loop.push_back(edge);
    // A fan's inner edges must not lie in a face, where the next cell could have the same.
    const auto meets_apex = [&](CubeEdge edge) { return share_face(loop.front(), edge); };
    for (std::size_t turns = loop.size(); turns > 0 && std::any_of(loop.begin() + 2, loop.end() - 1, meets_apex);
         --turns)
      std::ranges::rotate(loop, loop.begin() + 1);
    for (std::size_t i = 2; i < loop.size(); ++i) found.triangles.at(found.count++) = {loop[0], loop[i - 1], loop[i]};
  }
  return found;
}

}  // namespace

const std::array<CubeCase, 256>& cube_cases() {
  static const auto cases = [] {
    std::array<CubeCase, 256> all;
    for (unsigned inside = 0; inside < all.size(); ++inside) all[inside] = case_of(inside);
    return all;
  }();
  return cases;
}

}  // namespace voxloupe
