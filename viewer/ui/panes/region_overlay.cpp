#include "viewer/state/plane_edits.hpp"
#include "viewer/state/region_geometry.hpp"
#include "viewer/state/region_tables.hpp"
#include "viewer/ui/panes/overlays.hpp"

namespace voxloupe {
namespace {

constexpr double kRegionLine = 1.5;

/// Draws lines between points of the picture, and the region's name over them.
void draw_named_outline(const Canvas& canvas, const std::vector<Edge>& edges, ImU32 ink, const std::string& name) {
  if (edges.empty()) return;
  glm::dvec2 low(HUGE_VAL), high(-HUGE_VAL);
  for (const Edge& edge : edges) {
    canvas.line(edge.from, edge.to, ink, kRegionLine);
    low = glm::min(low, glm::dvec2(glm::min(edge.from, edge.to)));
    high = glm::max(high, glm::dvec2(glm::max(edge.from, edge.to)));
  }
  canvas.text({(low.x + high.x) / 2, low.y - 5 * canvas.scale}, {0.5, 1}, name, color::kAccent);
}

}  // namespace

void draw_regions(const Canvas& canvas, const View& view, const SlicePlane& plane) {
  for (std::size_t index = 0; index < view.regions.size(); ++index) {
    const std::vector<glm::dvec3> corners = region_section(view.regions[index], plane);
    const auto place = [&](std::size_t i) {
      return glm::dvec3(position_in_picture(plane, corners[i % corners.size()], canvas.size()), 0);
    };
    std::vector<Edge> edges(corners.size());
    for (std::size_t i = 0; i < corners.size(); ++i) edges[i] = {place(i), place(i + 1)};
    draw_named_outline(canvas, edges, color::kAccent, region_name(view.regions[index], index));
  }
}

void add_regions(Strokes& strokes, const Canvas& canvas, const View& view) {
  for (const Region& region : view.regions) {
    for (const Edge& edge : region_edges(view, region, canvas.size()))
      strokes.add(edge.from, edge.to, kRegionLine * canvas.scale, color::kAccent);
  }
}

void label_regions_in_3d(const Canvas& canvas, const View& view) {
  for (std::size_t index = 0; index < view.regions.size(); ++index) {
    const Region& region = view.regions[index];
    draw_named_outline(canvas, region_edges(view, region, canvas.size()), faded(color::kAccent, 0.35),
                       region_name(region, index));
  }
}

}  // namespace voxloupe
