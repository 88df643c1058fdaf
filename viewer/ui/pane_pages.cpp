#include "viewer/ui/pane_pages.hpp"

#include "viewer/state/camera_edits.hpp"
#include "viewer/state/captions.hpp"
#include "viewer/state/compare.hpp"
#include "viewer/state/linked_planes.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/ui/choices.hpp"
#include "viewer/ui/panes/overlays.hpp"
#include "viewer/ui/recorder.hpp"

namespace voxloupe {
namespace {

std::string choice_label(const Workspace& workspace, PaneId pane) {
  if (compares(workspace) && style_of(workspace.view.comparison, pane) == CompareStyle::Difference) return "Difference";
  if (compares(workspace)) return side_of(pane) == Side::Left ? "Left" : "Right";
  if (shows_volume(pane)) return "3D";
  const View& view = workspace.view;
  if (workspace.arrangement.layout != Layout::FourUp || !has_plane(view)) return "Slice";
  // Three oblique slices would all have one name.
  const std::optional<int> axis = aligned_axis(view.base(), pane_plane(view, pane));
  if (!axis || !view.base().geometry.oriented) return label_from_name(name_of(pane));
  return std::array{"Sagittal", "Coronal", "Axial"}.at(*axis);
}

/// Says which side is which.
void label_sides(const Canvas& canvas, const View& view, PaneId pane) {
  const std::string left = side_label(view, Side::Left);
  const std::string right = side_label(view, Side::Right);
  if (style_of(view.comparison, pane) == CompareStyle::SideBySide) {
    draw_caption(canvas, side_of(pane) == Side::Left ? left : right, "");
  } else if (style_of(view.comparison, pane) == CompareStyle::Difference) {
    draw_caption(canvas, difference_label(view), "");
  } else {
    const glm::dvec2 line(std::round(view.comparison.wipe * canvas.size().x), 44 * canvas.scale);
    const glm::dvec2 gap(8 * canvas.scale, 0);
    canvas.box({line.x - canvas.scale, 0}, {line.x + canvas.scale, canvas.size().y}, color::kAccent);
    canvas.text(line - gap, {1, 0.5}, left, color::kText, true);
    canvas.text(line + gap, {0, 0.5}, right, color::kText, true);
  }
}

Strokes page_strokes(const Canvas& canvas, const View& view, const ExportChoice& choice) {
  Strokes strokes(view, canvas.size());
  if (choice.annotations) add_box(strokes, canvas, view);
  if (choice.crosshair) add_plane_outline(strokes, canvas, view);
  if (choice.annotations) add_measurements(strokes, canvas, view);
  return strokes;
}

void draw_over_page(const Canvas& canvas, const Workspace& workspace, const ExportChoice& choice) {
  const View& view = workspace.view;
  if (shows_volume(choice.pane)) {
    if (!choice.annotations) return;
    label_measurements_in_3d(canvas, view);
    draw_axes(canvas, view);
  } else {
    const SlicePlane plane = pane_plane(view, choice.pane);
    if (choice.crosshair) draw_crosshair(canvas, crosshair_lines(canvas, view, workspace.arrangement, choice.pane));
    if (!choice.annotations) return;
    draw_measurements(canvas, view, plane);
    draw_slice_annotations(canvas, view.base(), plane);
    if (workspace.arrangement.show_color_bar && !compares(workspace)) draw_color_bars(canvas, view.scene);
  }
  if (compares(workspace)) label_sides(canvas, view, choice.pane);
}

}  // namespace

glm::ivec2 choose_pane(Ui& ui, PaneId& pane) {
  std::vector<std::pair<PaneId, Rect>> shown;
  for (std::size_t i = 0; i < names_of(PaneId{}).size(); ++i) {
    const auto found = ui.rects.find(names_of(PaneId{})[i]);
    if (found != ui.rects.end()) shown.emplace_back(PaneId(i), found->second);
  }
  if (shown.empty()) return shows_volume(pane) ? ui.view().volume_size : ui.view().slice_size;
  std::ranges::sort(shown, {}, [](const auto& one) { return std::pair(one.second.origin.y, one.second.origin.x); });
  std::vector<Choice> choices;
  int current = 0;
  for (const auto& [id, area] : shown) {
    if (id == pane) current = int(choices.size());
    choices.push_back({choice_label(ui.workspace, id), {"Take this pane's picture"}});
  }
  if (choices.size() > 1) {
    row("Pane");
    current = segmented(ui, "pane", choices, current).value_or(current);
  }
  pane = shown[current].first;
  return shown[current].second.size;
}

std::vector<PicturePart> pane_parts(const Workspace& workspace, PaneId pane, glm::ivec2 size, double scale) {
  const View& view = workspace.view;
  if (!shows_volume(pane) && !has_plane(view)) fail("xDelta and yDelta span no plane, so there is no slice.");
  const PictureRequest request =
      shows_volume(pane) ? PictureRequest(render_request(view, size)) : pane_request(view, pane, size, scale);
  if (!compares(workspace)) return {{request, 0, size.x}};
  if (style_of(view.comparison, pane) == CompareStyle::Difference)
    return {{difference_request(view, request), 0, size.x}};
  if (style_of(view.comparison, pane) == CompareStyle::SideBySide) {
    return {{side_request(view, request, side_of(pane)), 0, size.x}};
  }
  const auto line = int(std::lround(view.comparison.wipe * size.x));
  return {{side_request(view, request, Side::Left), 0, line}, {side_request(view, request, Side::Right), line, size.x}};
}

std::vector<std::filesystem::path> export_paths(const ExportChoice& choice, const std::filesystem::path& path) {
  if (!choice.turns()) return {path};
  std::vector<std::filesystem::path> paths(choice.frames, path);
  for (int frame = 0; frame < choice.frames; ++frame) {
    paths[frame].replace_filename(fmt::format("{}-{:03}{}", path.stem().string(), frame, path.extension().string()));
  }
  return paths;
}

std::vector<ExportPage> pane_pages(Workspace workspace, const ExportChoice& choice, glm::ivec2 pane_size,
                                   const std::filesystem::path& path) {
  View& view = workspace.view;
  view.slice_size = view.volume_size = pane_size;
  const bool in_3d = shows_volume(choice.pane);
  (in_3d ? resize_volume : resize_slice)(view, choice.size);
  const double scale = scale_for_size(ui_scale(), pane_size, choice.size);
  std::optional<Recorder> recorder;
  if (choice.annotations || choice.crosshair) {
    std::string names = unit_symbol(view.base().geometry);
    for (const Layer& layer : view.scene.layers) names += layer.volume.name;
    recorder.emplace(choice.size, std::min(scale, Recorder::kLargestScale), names);
  }

  std::vector<ExportPage> pages;
  const double azimuth = view.camera.azimuth;
  for (const std::filesystem::path& file : export_paths(choice, path)) {
    view.camera.azimuth = azimuth + 360.0 * double(pages.size()) / choice.frames;
    ExportPage& page = pages.emplace_back(ExportPage{file, choice.size, view.scene.background});
    page.parts = pane_parts(workspace, choice.pane, choice.size, scale);
    if (!recorder) continue;
    page.above = recorder->record([&](const Canvas& on) {
      if (in_3d) page.strokes = page_strokes(on, view, choice);
      draw_over_page(on, workspace, choice);
    });
  }
  return pages;
}

}  // namespace voxloupe
