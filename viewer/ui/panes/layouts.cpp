#include "viewer/ui/panes/layouts.hpp"

#include "viewer/state/camera_edits.hpp"
#include "viewer/state/compare.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe {

const std::vector<LayoutSpec>& layouts() {
  static const std::vector<LayoutSpec> all = {
      {Layout::SliceAnd3d, "Slice + 3D", {"The slice beside the volume", "V"}, {PaneId::Slice, PaneId::Volume}},
      {Layout::Compare, "Compare", {"Two samplers, two layers, or a result and its source", "C"}, {}},
      {Layout::FourUp,
       "Four up",
       {"Three linked slices, square to each other, and the volume", "4"},
       {PaneId::Slice, PaneId::Volume, PaneId::Front, PaneId::Side}},
      {Layout::Single, "Single", {"One pane. A double click on any pane does the same.", "M"}, {}},
  };
  return all;
}

const LayoutSpec& layout_spec(Layout layout) { return *std::ranges::find(layouts(), layout, &LayoutSpec::layout); }

std::vector<PaneId> shown_panes(const Workspace& workspace) {
  const Arrangement& arrangement = workspace.arrangement;
  if (arrangement.layout == Layout::Single) return {arrangement.single};
  return compares(workspace) ? compare_panes(workspace.view.comparison) : layout_spec(arrangement.layout).panes;
}

void frame_view(View& view, const std::vector<PlacedPane>& panes) {
  std::optional<glm::ivec2> slice_size;
  std::optional<glm::ivec2> volume_size;
  for (const PlacedPane& pane : panes) {
    const glm::ivec2 size = pane.area.size;
    std::optional<glm::ivec2>& least = shows_volume(pane.id) ? volume_size : slice_size;
    least = glm::min(size, least.value_or(size));
  }
  if (volume_size) resize_volume(view, *volume_size);
  if (slice_size) resize_slice(view, *slice_size);
}

}  // namespace voxloupe
