#include "viewer/ui/panes/streaming_overlay.hpp"

#include "viewer/state/box_geometry.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe {
namespace {

void mark_in_slice(const Pane& pane, const SliceRequest& request, const glm::dmat4& box) {
  const Scene& scene = request.scene;
  const SlicePlane plane =
      transform_plane(world_from_space(scene.layers.front().volume, scene.sampler.space), request.plane);
  std::vector<glm::dvec2> corners;
  for (const glm::dvec3& point : cross_section(plane, box))
    corners.push_back(position_in_picture(plane, point, pane.size()));
  if (corners.size() < 3) return;
  pane.canvas.polygon(corners, color::kCanvas);
  for (std::size_t i = 0; i < corners.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) pane.canvas.line(corners[i], corners[j], color::kError);
  }
}

void mark_damage(const Pane& pane, const PictureRequest& request, const glm::dmat4& box) {
  if (const auto* slice = std::get_if<SliceRequest>(&request)) return mark_in_slice(pane, *slice, box);
  if (const auto* both = std::get_if<DifferenceRequest<SliceRequest>>(&request))
    return mark_in_slice(pane, both->right, box);
  for (const Edge& edge : edges_of(pane.ui.view(), box, pane.size()))
    pane.canvas.line(edge.from, edge.to, color::kError);
}

}  // namespace

void draw_streaming_overlay(const Pane& pane, const PictureRequest& request, const PictureNote& note) {
  for (const glm::dmat4& box : note.damaged) mark_damage(pane, request, box);
  const Canvas& canvas = pane.canvas;
  glm::dvec2 place = glm::dvec2(12, pane.ui.workspace.arrangement.show_annotations ? 50 : 12) * canvas.scale;
  // Of two pictures in one pane, the first that has something to say does.
  const auto say = [&](const char* kind, const std::string& words, ImU32 ink) {
    std::string& said = pane.ui.texts[fmt::format("{}.{}", name_of(pane.id), kind)];
    if (said.empty() && !words.empty())
      canvas.plate(place, {0, 0}, elided(said = words, float(pane.size().x) - px(40)), ink);
    if (!said.empty()) place.y += 24 * canvas.scale;
  };
  say("level", note.level, color::kAccent);
  say("failure", note.failure.empty() ? "" : "Trying again: " + note.failure, color::kError);
}

}  // namespace voxloupe
