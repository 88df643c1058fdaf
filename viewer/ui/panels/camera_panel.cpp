#include "viewer/state/camera_edits.hpp"
#include "viewer/state/keyframe_edits.hpp"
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

void draw_keyframes(Ui& ui) {
  View& view = ui.view();
  row("Movie");
  if (button(ui, "keyframe.add", "Add keyframe",
             {"Store the camera, plane, crop and curves, for an exported movie to pass through", "Shift+K"})) {
    store_keyframe(view, view.keyframes.size());
  }
  for (std::size_t i = 0; i < view.keyframes.size(); ++i) {
    const std::string id = fmt::format("keyframe.{}", i);
    row(std::to_string(i + 1).c_str());
    const float width = shared_width(2) - (ImGui::GetFrameHeight() + ImGui::GetStyle().ItemSpacing.x) / 2;
    if (button(ui, id + ".show", "Show", {"Go to this keyframe"}, width)) {
      show_keyframe(view, view.keyframes[i]);
      orbit_camera(view, {0, 0});  // which takes whole turns off the azimuth
    }
    ImGui::SameLine();
    if (button(ui, id + ".replace", "Replace", {"Store the present view in its place"}, width)) store_keyframe(view, i);
    ImGui::SameLine();
    if (icon_button(ui, id + ".remove", icon::kClose, {"Remove this keyframe"})) {
      std::vector<Keyframe>& all = view.keyframes.edit();
      all.erase(all.begin() + std::ptrdiff_t(i));
    }
  }
}

}  // namespace

void draw_camera_panel(Ui& ui) {
  draw_standard_views(ui);
  const Choice projections[] = {{"Perspective", {"Nearer things look larger", "O"}},
                                {"Orthographic", {"Parallel rays, and one scale at every depth", "O"}}};
  bool& orthographic = ui.view().camera.orthographic;
  row("Lens");
  if (const auto picked = segmented(ui, "projection", projections, orthographic ? 1 : 0)) orthographic = *picked == 1;
  draw_keyframes(ui);
}

}  // namespace voxloupe
