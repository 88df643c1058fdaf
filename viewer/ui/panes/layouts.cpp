#include "viewer/ui/panes/layouts.hpp"

#include "viewer/state/compare.hpp"

namespace voxloupe {
namespace {

constexpr PaneSpec kPanes[] = {
    {PaneId::Slice, draw_slice_pane},      {PaneId::Compared, draw_slice_pane},
    {PaneId::Volume, draw_volume_pane},    {PaneId::ComparedVolume, draw_volume_pane},
    {PaneId::Front, draw_slice_pane},      {PaneId::Side, draw_slice_pane},
    {PaneId::Difference, draw_slice_pane}, {PaneId::DifferenceVolume, draw_volume_pane},
};

}  // namespace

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
const PaneSpec& pane_spec(PaneId id) { return *std::ranges::find(kPanes, id, &PaneSpec::id); }

std::vector<PaneId> shown_panes(const Workspace& workspace) {
  const Arrangement& arrangement = workspace.arrangement;
  if (arrangement.layout == Layout::Single) return {arrangement.single};
  return compares(workspace) ? compare_panes(workspace.view.comparison) : layout_spec(arrangement.layout).panes;
}

}  // namespace voxloupe
