#include "core/io/color_table.hpp"
#include "core/scene/layer_look.hpp"
#include "viewer/cli/view_flags.hpp"
#include "viewer/state/region_tables.hpp"

namespace voxloupe {
namespace {

Layer& last_labels(View& view) {
  const Layer* labels = label_layer(view, view.scene.layers.size());
  if (labels == nullptr) fail("no file is shown as labels; --style labels makes the last one so");
  return view.scene.layers[labels - view.scene.layers.data()];
}

auto label_choice(bool only) {
  return [only](std::string_view text) { return LabelChoice::of(only, parse_label_list(text)); };
}

}  // namespace

void ViewFlags::declare_labels() {
  flags_.group("The last label map");
  add("--color-table", "FILE", "Names and colours, in a table of 3D Slicer, FreeSurfer or ITK-SNAP", load_color_table,
      [](View& view, const std::vector<LabelLook>& table) { add_label_looks(last_labels(view), table); });
  const auto choose = [](View& view, const LabelChoice& choice) { last_labels(view).shown_labels = choice; };
  add("--hide-labels", "N,...", "Hides these labels", label_choice(false), choose);
  add("--only-labels", "N,...", "Hides all others", label_choice(true), choose);
  add_toggle("--mask", "3D draws the scan within the shown labels, in place of them",
             [](View& view) { last_labels(view).masks_in_3d = true; });
}

}  // namespace voxloupe
