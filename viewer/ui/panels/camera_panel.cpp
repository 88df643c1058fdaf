#include "viewer/state/camera_edits.hpp"
#include "viewer/ui/choices.hpp"
#include "viewer/ui/panels/panels.hpp"

namespace voxloupe {
namespace {

void draw_standard_views(Ui& ui) {
  View& view = ui.view();
  constexpr const char* kSides[] = {"right", "left", "front", "back", "top", "bottom"};
  const bool oriented = view.base().geometry.oriented;
  std::vector<Choice> sides;
  for (int i = 0; i < 6; ++i) {
    const std::string axis = fmt::format("{}{}", i % 2 == 0 ? "+" : "−", "xyz"[i / 2]);
    sides.push_back({oriented ? std::string{"RLAPSI"[i]} : axis,
                     {oriented ? fmt::format("Look from the {}", kSides[i]) : "Look from " + axis}});
  }
  row("From");
  if (const auto picked = segmented(ui, "from", sides, -1)) look_from(view, *picked / 2, *picked % 2 == 0);
}

}  // namespace

void draw_camera_panel(Ui& ui) {
  draw_standard_views(ui);
  const Choice projections[] = {{"Perspective", {"Nearer things look larger", "O"}},
                                {"Orthographic", {"Parallel rays, and one scale at every depth", "O"}}};
  bool& orthographic = ui.view().camera.orthographic;
  row("Lens");
  if (const auto picked = segmented(ui, "projection", projections, orthographic ? 1 : 0)) orthographic = *picked == 1;
}

}  // namespace voxloupe
