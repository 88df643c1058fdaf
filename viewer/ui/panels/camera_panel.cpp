#include "viewer/state/camera_edits.hpp"
#include "viewer/state/render_modes.hpp"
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

void light_slider(Ui& ui, const char* label, const std::string& id, float& strength, const char* tip) {
  row(label);
  double percent = 100.0 * strength;
  if (slider(ui, id, percent, {0, 100}, "%.0f%%", {tip})) strength = float(percent / 100);
}

}  // namespace

void draw_camera_panel(Ui& ui) {
  draw_standard_views(ui);
  const Choice projections[] = {{"Perspective", {"Nearer things look larger", "O"}},
                                {"Orthographic", {"Parallel rays, and one scale at every depth", "O"}}};
  bool& orthographic = ui.view().camera.orthographic;
  row("Lens");
  if (const auto picked = segmented(ui, "projection", projections, orthographic ? 1 : 0)) orthographic = *picked == 1;

  RenderStyle& style = ui.view().style;
  if (visible_modes(ui.view()) == std::vector{RenderMode::Mip}) return wrapped_text("MIP is not lit.");
  light_slider(ui, "Ambient", "light.ambient", style.light.ambient, "Light that falls evenly on everything");
  light_slider(ui, "Diffuse", "light.diffuse", style.light.diffuse, "Light from the camera, which shows the shape");
  light_slider(ui, "Specular", "light.specular", style.light.specular, "How much surfaces gleam");
  row("Depth");
  checkbox(ui, "shadows", "Shadows", style.shadows, {"Soft shadows, which settle while the view rests"});
  ImGui::SameLine(0, px(14));
  checkbox(ui, "occlusion", "Occlusion", style.occlusion, {"Darken hollows. It settles while the view rests."});
}

}  // namespace voxloupe
