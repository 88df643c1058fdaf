#include "viewer/ui/panes/texels.hpp"

#include "viewer/state/plane_edits.hpp"
#include "viewer/state/texel_grid.hpp"

namespace voxloupe {
namespace {

// Sizes of a texel, in pixels at scale 1.
constexpr double kGridFrom = 16;
constexpr double kValuesFrom = 34;

void draw_grid_lines(const Canvas& canvas, const TexelGrid& grid) {
  const double strength = std::min(grid.spacing() / canvas.scale / kGridFrom - 0.6, 1.0);
  for (const TexelGrid::Line& line : grid.lines()) {
    // A dark line beside a light one shows on any value. Half a pixel keeps upright lines sharp.
    const glm::dvec2 from = glm::round(line.from);
    const glm::dvec2 to = glm::round(line.to);
    canvas.line(from - 0.5, to - 0.5, faded(color::kCanvas, 0.4 * strength), 1 / canvas.scale);
    canvas.line(from + 0.5, to + 0.5, faded(color::kText, 0.22 * strength), 1 / canvas.scale);
  }
}

/// Digits, and the size of the font.
struct LabelForm {
  int digits;
  float size;
};

/// One channel to a line, with as many digits as fit. Very small and very large values take more letters, and get
/// a smaller font where they must. Returns the text, which is empty where none fits.
std::string draw_cell_values(const Canvas& canvas, const TexelGrid::Cell& cell, const std::vector<float>& values) {
  constexpr LabelForm kForms[] = {{6, 1}, {5, 1}, {4, 1}, {3, 1}, {2, 1}, {2, 0.8F}, {1, 0.8F}, {1, 0.65F}};
  for (const auto [digits, share] : kForms) {
    std::string words;
    for (const float value : values) words += (words.empty() ? "" : "\n") + short_number_text(value, digits);
    const float font_size = canvas.font->FontSize * share;
    const glm::dvec2 size = from_imgui(canvas.font->CalcTextSizeA(font_size, FLT_MAX, 0, words.c_str()));
    const glm::dvec2 padding((share < 1 ? 1 : 3) * canvas.scale, 0);
    // Further digits are not worth crowding the neighbours for.
    if (!cell.holds(size + 2.0 * padding + glm::dvec2(2 * (digits - 1) * canvas.scale, 2))) continue;
    const glm::dvec2 corner = glm::round(canvas.area.origin + cell.center() - size / 2.0);
    canvas.list.AddRectFilled(to_imgui(corner - padding), to_imgui(corner + size + padding),
                              faded(color::kCanvas, 0.55), float(padding.x));
    canvas.list.AddText(canvas.font, font_size, to_imgui(corner), color::kText, words.c_str());
    return words;
  }
  return "";
}

/// The corners, where a pane has its caption, scale bar and buttons.
bool in_corner(const Canvas& canvas, glm::dvec2 position) {
  const glm::dvec2 inset = glm::min(position, canvas.size() - position) / canvas.scale;
  return inset.x < 140 && inset.y < 54;
}

void draw_texel_values(const Pane& pane, const TexelGrid& grid, TexelQuery query, const std::string& name) {
  const std::vector<TexelGrid::Cell> cells = grid.cells();
  query.texels.reserve(cells.size());
  for (const TexelGrid::Cell& cell : cells) query.texels.push_back(cell.texel);
  const TexelValues* known = pane.ui.readings.texels(name, query);
  if (known == nullptr) return;
  const bool annotated = pane.ui.workspace.arrangement.show_annotations;
  for (const TexelGrid::Cell& cell : cells) {
    const auto found = known->find({cell.texel.x, cell.texel.y, cell.texel.z});
    if (found == known->end() || (annotated && in_corner(pane.canvas, cell.center()))) continue;
    std::string words = draw_cell_values(pane.canvas, cell, found->second);
    if (words.empty()) continue;
    const std::string id = fmt::format("{}.texel.{},{},{}", name, cell.texel.x, cell.texel.y, cell.texel.z);
    pane.ui.rects[id] = {pane.canvas.area.origin + cell.center()};
    pane.ui.texts[id] = std::move(words);
  }
}

/// Faint where the pin is off the plane.
void draw_pin(const Canvas& canvas, const SlicePlane& plane, glm::dvec3 pin) {
  const bool on_plane = std::abs(glm::dot(plane_normal(plane), pin - plane.center)) < glm::length(plane.x_delta);
  const ImVec2 at = to_imgui(canvas.area.origin + position_in_picture(plane, pin, canvas.size()));
  const double opacity = on_plane ? 1 : 0.35;
  const auto scale = float(canvas.scale);
  canvas.list.AddCircle(at, 7 * scale, faded(color::kCanvas, 0.7 * opacity), 24, 4.5F * scale);
  canvas.list.AddCircle(at, 7 * scale, faded(color::kAccent, opacity), 24, 2 * scale);
}

}  // namespace

void draw_texels(const Pane& pane, const SliceRequest& request, const std::string& name) {
  const Arrangement& arrangement = pane.ui.workspace.arrangement;
  const Sampler& sampler = request.scene.sampler;
  const Layer* layer = inspected_layer(request.scene, pane.ui.workspace.selected_index());
  if (layer == nullptr) return;
  const Volume& base = request.scene.layers.front().volume;
  const SlicePlane plane = transform_plane(world_from_space(base, sampler.space), request.plane);

  // A pixel of a slab stands for many texels.
  if (arrangement.show_texels && request.slab.thickness == 0 &&
      (arrangement.show_loupe || zoomed_in(base, plane, pane.size()))) {
    const TexelGrid grid(transform_plane(texel_from_space(layer->volume, Space::World), plane), pane.size(),
                         layer->volume.layout.dims, sampler.address);
    const double spacing = grid.spacing() / pane.canvas.scale;
    if (spacing >= kGridFrom) draw_grid_lines(pane.canvas, grid);
    if (spacing >= kValuesFrom) draw_texel_values(pane, grid, {values_of(*layer), sampler}, name);
  }
  if (const auto& pin = pane.ui.view().loupe_pin; pin && arrangement.show_loupe) draw_pin(pane.canvas, plane, *pin);
}

}  // namespace voxloupe
