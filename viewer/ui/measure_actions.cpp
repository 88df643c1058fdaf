#include "viewer/ui/measure_actions.hpp"

#include "viewer/state/measuring.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/ui/dialogs/file_dialogs.hpp"
#include "viewer/ui/dialogs/layer_dialog.hpp"

namespace voxloupe {
namespace {

bool with_labels(const Ui& ui) { return with_volume(ui) && active_label_layer(ui) != nullptr; }
bool with_measurement(const Ui& ui) { return !ui.view().measurements.empty(); }

Action tool(const char* label, const char* key, Tool which) {
  const auto run = [which](Ui& ui) { choose_tool(ui.workspace, ui.workspace.tool == which ? Tool::Crosshair : which); };
  return {"Measure", label, {key}, run, with_plane, [which](const Ui& ui) { return ui.workspace.tool == which; }};
}

/// With no ruler yet, it also chooses the ruler tool.
void toggle_profile(Ui& ui) {
  bool& shown = ui.workspace.arrangement.show_profile;
  const bool has_ruler = latest_ruler(ui.view()) != nullptr;
  shown = !shown || !has_ruler;
  ui.workspace.dock_page = DockPage::Profile;
  if (!has_ruler) choose_tool(ui.workspace, Tool::Ruler);
}

void ask_to_save_surface(Ui& ui) {
  const Layer& layer = ui.workspace.selected_layer();
  ui.dialog = make_surface_dialog(layer, layer.shown_labels);
}

}  // namespace

Layer* active_label_layer(const Ui& ui) {
  std::vector<Layer>& layers = ui.view().scene.layers;
  const Layer* labels = label_layer(ui.view(), ui.workspace.selected_index());
  return labels == nullptr ? nullptr : &layers[labels - layers.data()];
}

void show_label_table(Ui& ui) {
  ui.workspace.arrangement.show_labels = true;
  ui.workspace.dock_page = DockPage::Labels;
}

void toggle_label_table(Ui& ui) {
  if (!std::exchange(ui.workspace.arrangement.show_labels, false)) show_label_table(ui);
  ui.controller.tables().forget(Tables::Subject::Labels);
}

void ask_for_color_table(Ui& ui) {
  const auto open = [id = active_label_layer(ui)->id](Ui& later, const std::filesystem::path& path) {
    later.controller.open_color_table(id, path);
  };
  ui.dialog = make_pick_dialog(ui, {"Open a colour table",
                                    "Name and colour the labels",
                                    {".ctbl", ".txt", ".csv", ".label", ".lut", ".ctab"},
                                    open});
}

void add_region(Ui& ui, RegionShape shape) {
  View& view = ui.view();
  // A round size that suits the zoom.
  const SlicePlane plane = world_plane(view);
  const double wanted = glm::length(plane.x_delta) * std::min(view.slice_size.x, view.slice_size.y) / 12;
  const double unit = std::pow(10, std::floor(std::log10(wanted)));
  view.regions.edit().push_back({shape, crosshair_on_plane(view), glm::dvec3(std::round(wanted / unit) * unit)});
  ui.workspace.arrangement.show_regions = true;
  if (!ui.workspace.arrangement.show_history) ui.workspace.dock_page = DockPage::Regions;
}

std::vector<Action> measure_actions() {
  const char* menu = "Measure";
  return {
      tool("Ruler", "D", Tool::Ruler),
      tool("Angle", "Shift+D", Tool::Angle),
      {menu,
       "Line profile",
       {"Shift+P"},
       toggle_profile,
       with_plane,
       [](const Ui& ui) { return ui.workspace.arrangement.show_profile; }},
      group({menu, "Add a sphere", {}, [](Ui& ui) { add_region(ui, RegionShape::Sphere); }, with_plane}),
      {menu, "Add a box", {}, [](Ui& ui) { add_region(ui, RegionShape::Box); }, with_plane},
      {menu,
       "Table of regions",
       {},
       [](Ui& ui) {
         ui.workspace.arrangement.show_regions ^= true;
         ui.workspace.dock_page = DockPage::Regions;
       },
       [](const Ui& ui) { return !ui.view().regions.empty(); },
       [](const Ui& ui) { return ui.workspace.arrangement.show_regions && !ui.view().regions.empty(); }},
      {menu, "Save a surface…", {}, ask_to_save_surface, with_volume},
      group({menu,
             "Table of labels",
             {"Shift+T"},
             toggle_label_table,
             with_labels,
             [](const Ui& ui) { return ui.workspace.arrangement.show_labels; }}),
      {menu, "Open a colour table…", {}, ask_for_color_table, with_labels},
      {menu, "Show all labels", {}, [](Ui& ui) { active_label_layer(ui)->shown_labels = {}; }, with_labels},
      {menu,
       "Mask the scan in 3D",
       {},
       [](Ui& ui) { active_label_layer(ui)->masks_in_3d ^= true; },
       with_labels,
       [](const Ui& ui) { return with_labels(ui) && active_label_layer(ui)->masks_in_3d; }},
      group({menu,
             "Remove last measurement",
             {"Delete"},
             [](Ui& ui) { ui.view().measurements.edit().pop_back(); },
             with_measurement}),
      {menu,
       "Remove all",
       {},
       [](Ui& ui) {
         ui.view().measurements = {};
         ui.view().regions = {};
       },
       [](const Ui& ui) { return with_measurement(ui) || !ui.view().regions.empty(); }},
  };
}

}  // namespace voxloupe
