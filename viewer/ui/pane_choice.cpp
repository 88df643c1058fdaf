#include "viewer/ui/pane_choice.hpp"

#include "viewer/state/compare.hpp"
#include "viewer/state/linked_planes.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/ui/choices.hpp"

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

}  // namespace

glm::ivec2 choose_pane(Ui& ui, PaneId& pane, bool slices_only) {
  if (slices_only && shows_volume(pane)) pane = PaneId::Slice;
  std::vector<std::pair<PaneId, Rect>> shown;
  for (std::size_t i = 0; i < names_of(PaneId{}).size(); ++i) {
    const auto found = ui.rects.find(names_of(PaneId{})[i]);
    if (found == ui.rects.end() || (slices_only && shows_volume(PaneId(i)))) continue;
    shown.emplace_back(PaneId(i), found->second);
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

glm::ivec2 layout_size(const Ui& ui) {
  glm::dvec2 low(HUGE_VAL);
  glm::dvec2 high(-HUGE_VAL);
  for (const char* name : names_of(PaneId{})) {
    const auto found = ui.rects.find(name);
    if (found == ui.rects.end()) continue;
    low = glm::min(low, found->second.origin);
    high = glm::max(high, found->second.end());
  }
  return low.x < high.x ? glm::ivec2(high - low) : ui.view().slice_size;
}

}  // namespace voxloupe
