#include "core/scene/presets.hpp"
#include "viewer/state/camera_edits.hpp"
#include "viewer/state/captions.hpp"
#include "viewer/state/curve_edits.hpp"
#include "viewer/state/render_modes.hpp"
#include "viewer/state/sampler_edits.hpp"
#include "viewer/ui/actions.hpp"
#include "viewer/ui/choices.hpp"

namespace voxloupe {
namespace {

/// An action for each of an enumeration's values.
template <class E>
void add_choices(std::vector<Action>& all, const char* what, void (*choose)(Ui&, E), bool (*enabled)(const Ui&)) {
  for (int i = 0; const Choice& choice : choices_of<E>()) {
    all.push_back({"",
                   fmt::format("{}: {}", what, choice.label),
                   {},
                   [choose, value = E(i++)](Ui& ui) { choose(ui, value); },
                   enabled});
  }
}

Action style_switch(const char* label, bool RenderStyle::*flag) {
  return {"",          label,
          {},          [flag](Ui& ui) { ui.view().style.*flag ^= true; },
          with_volume, [flag](const Ui& ui) { return ui.view().style.*flag; }};
}

}  // namespace

std::vector<Action> panel_actions() {
  std::vector<Action> all{
      style_switch("Show slice in 3D", &RenderStyle::show_plane),
      style_switch("Cut at the plane", &RenderStyle::cut_at_plane),
      style_switch("Shadows", &RenderStyle::shadows),
      style_switch("Occlusion", &RenderStyle::occlusion),
      {"", "Mark NaN in 3D", {}, [](Ui& ui) { ui.workspace.selected_layer().nonfinite_in_3d ^= true; }, with_image},
      {"", "Invert colours", {}, [](Ui& ui) { ui.workspace.selected_layer().inverted ^= true; }, with_image},
      {"",
       "Log scale",
       {},
       [](Ui& ui) { switch_log_scale(ui.workspace.selected_layer(), statistics_of(ui.workspace.selected_layer())); },
       with_image},
  };
  for (const RenderMode mode : {RenderMode::Dvr, RenderMode::Mip, RenderMode::Iso}) {
    all.push_back({"",
                   fmt::format("Mode: {}", mode_label(mode)),
                   {},
                   [mode](Ui& ui) { choose_mode(ui.view(), PictureMode(mode)); },
                   with_volume});
  }
  all.push_back({"", "Mode: Path tracing", {}, [](Ui& ui) { choose_mode(ui.view(), PictureMode::Path); }, with_volume});
  add_choices<Lighting>(
      all, "Lighting",
      [](Ui& ui, Lighting named) {
        choose_mode(ui.view(), PictureMode::Path);
        ui.view().style.path = with_lighting(ui.view().style.path, named);
      },
      with_volume);
  for (int side = 0; side < 6; ++side) {
    all.push_back({"",
                   fmt::format("Look from {}{}", side % 2 == 0 ? "+" : "-", "xyz"[side / 2]),
                   {},
                   [side](Ui& ui) { look_from(ui.view(), side / 2, side % 2 == 0); },
                   with_volume});
  }
  add_choices<Filter>(
      all, "Filter", [](Ui& ui, Filter filter) { set_filter(ui.view(), filter); }, with_volume);
  add_choices<Address>(
      all, "Address", [](Ui& ui, Address mode) { ui.view().scene.sampler.address.fill(mode); }, with_volume);
  add_choices<Colormap>(
      all, "Colours", [](Ui& ui, Colormap map) { set_colormap(ui.workspace.selected_layer(), map); }, with_image);
  add_choices<VectorStyle>(
      all, "Vectors", [](Ui& ui, VectorStyle style) { ui.workspace.selected_layer().vectors = style; }, with_vectors);
  add_choices<Preset>(
      all, "Preset",
      [](Ui& ui, Preset preset) {
        Layer& layer = ui.workspace.selected_layer();
        choose_preset(layer, preset, statistics_of(layer));
      },
      with_image);
  return all;
}

}  // namespace voxloupe
