#include "viewer/ui/field_commands.hpp"

#include "viewer/state/field_edits.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/state/recipes.hpp"
#include "viewer/state/voxel_search.hpp"
#include "viewer/ui/dialogs/file_dialogs.hpp"
#include "viewer/ui/dialogs/layer_dialog.hpp"
#include "viewer/ui/history_actions.hpp"
#include "viewer/ui/measure_actions.hpp"
#include "viewer/ui/panes/compare_picture.hpp"

namespace voxloupe {
namespace {

bool several_layers(const Ui& ui) { return ui.view().scene.layers.size() > 1; }
bool source_is_open(const Ui& ui) { return with_volume(ui) && source_of(ui.view(), ui.workspace.selected_index()); }

template <Landmark landmark>
void go_to_landmark(Ui& ui) {
  ui.controller.go_to(ui.workspace.selected_layer().id, landmark);
}

/// While a live layer follows its program, the first bad push comes before the latest one's voxels.
void go_to_nonfinite(Ui& ui) {
  if (const Layer* layer = blown_up_layer(ui)) {
    ui.workspace.selected = *ui.view().index_of(layer->id);
    return ui.controller.go_to_first_bad(layer->id);
  }
  go_to_landmark<Landmark::NextNonfinite>(ui);
}

/// An operation with parameters asks for them first.
FieldCommand operation_command(Operation operation) {
  const About& kind = about(operation);
  const bool asks = !parameters_of(operation).empty();
  const std::string dots = asks ? "…" : "";
  const auto run = [operation, asks](Ui& ui) {
    if (!asks) return ui.controller.apply(ui.workspace.selected_layer().id, operation);
    ui.dialog = make_operation_dialog(ui.workspace, operation);
  };
  return {.group = kind.vector_result > 0 ? FieldCommand::Group::Vectors : FieldCommand::Group::Make,
          .id = kind.name,
          .button = kind.button + dots,
          .menu_label = kind.title + dots,
          .tip = {std::string(kind.tip) + ", as a new layer"},
          .run = run,
          .enabled = std::holds_alternative<Subtract>(operation) ? several_layers
                     : kind.vector_result > 0                    ? with_vectors
                                                                 : with_volume};
}

/// With the first layer, or that with the second.
void compare_selected_layer(Ui& ui) {
  compare_layers(ui.workspace, 0, std::max<std::size_t>(ui.workspace.selected_index(), 1));
}

void measure_selected_layer(Ui& ui) {
  if (ui.workspace.selected_layer().style != LayerStyle::Image) return show_label_table(ui);
  ui.dialog = make_level_set_dialog(ui.workspace.selected_layer().level);
}

void save_selected_layer(Ui& ui) {
  const Layer& layer = ui.workspace.selected_layer();
  const auto save = [id = layer.id](Ui& later, const std::filesystem::path& path) {
    later.controller.save_layer(id, path);
  };
  const std::string name = file_stem(recipe_of(layer)) + ".nrrd";
  ui.dialog = make_save_dialog(ui, {"Save the layer's voxels", name, {".nrrd", ".npy", ".nii.gz", ".nii"}, save});
}

std::vector<FieldCommand> list_field_commands() {
  using enum FieldCommand::Group;
  // clang-format off
  std::vector<FieldCommand> all{
      {Show, "distance", "Show as distance field", "Show as distance field",
       {"A diverging map about zero, contours, and the zero isosurface", "Shift+F"},
       [](Ui& ui) { show_distance_field(ui.view(), ui.workspace.selected_index()); }, with_volume},

      {GoTo, "nonfinite", "NaN", "Go to the next NaN or infinity", {"Go to the next NaN or infinite voxel", "N"},
       go_to_nonfinite, with_volume},
      {GoTo, "minimum", "Min", "Go to the minimum", {"Go to the least finite value"},
       go_to_landmark<Landmark::Minimum>, with_volume},
      {GoTo, "maximum", "Max", "Go to the maximum", {"Go to the greatest finite value"},
       go_to_landmark<Landmark::Maximum>, with_volume},
      {GoTo, "step", "Step", "Go to the largest step",
       {"Go to the largest step between two neighbours. In a distance field it marks a fault, such as a wrong sign."},
       go_to_landmark<Landmark::LargestStep>, with_volume},

      {Result, "measure", "Level set…", "Measure a level set…", {"The area of a level set, and the volume below it; of a label map, the table of labels"},
       measure_selected_layer, with_volume},
      {Result, "compare", "Compare", "Compare with its source", {"Compare a result with the layer that it was made from"},
       [](Ui& ui) { compare_with_source(ui.workspace, ui.workspace.selected_index()); }, source_is_open},
      {Result, "save", "Save…", "Save the layer…", {"Save this layer's voxels as .nrrd, .npy or .nii.gz"},
       save_selected_layer, with_volume},
  };
  // clang-format on
  for (const Operation& operation : all_operations()) all.push_back(operation_command(operation));
  std::ranges::stable_sort(all, {}, &FieldCommand::group);
  return all;
}

}  // namespace

glm::dvec3 loupe_point(const Ui& ui) {
  const View& view = ui.view();
  return view.loupe_pin.value_or(ui.pointed_at.value_or(has_plane(view) ? crosshair_on_plane(view) : view.crosshair));
}

void toggle_loupe_pin(Ui& ui) {
  const bool was_open = std::exchange(ui.workspace.arrangement.show_loupe, true);
  std::optional<glm::dvec3>& pin = ui.view().loupe_pin;
  if (!std::exchange(pin, std::nullopt) || !was_open) pin = loupe_point(ui);
}

void copy_as_cuda(Ui& ui) {
  const View& view = ui.view();
  const Scene scene = comparing(ui) ? side_scene(view, Side::Right) : view.scene;
  const Layer* layer = inspected_layer(scene, ui.workspace.selected_index());
  if (layer == nullptr) fail("No layer is visible.");
  const SliceRequest request{.scene = scene, .plane = view.plane, .size = view.slice_size};
  ui.controller.copy_as_cuda(request, *layer, point_in_space(view.base(), scene.sampler.space, loupe_point(ui)));
}

const std::vector<FieldCommand>& field_commands() {
  static const std::vector<FieldCommand> all = list_field_commands();
  return all;
}

std::vector<Action> field_actions() {
  std::vector<Action> all{
      flag_switch("Field", "Loupe", "I", &Arrangement::show_loupe),
      {"Field",
       "Pin the loupe",
       {"P"},
       toggle_loupe_pin,
       with_volume,
       [](const Ui& ui) { return ui.view().loupe_pin.has_value(); }},
      flag_switch("Field", "Texel grid and values", "G", &Arrangement::show_texels),
      {"Field", "Copy as CUDA", {}, copy_as_cuda, with_volume},
      {"Field", "Compare two layers", {}, compare_selected_layer, several_layers},
  };
  std::optional<FieldCommand::Group> group;
  for (const FieldCommand& command : field_commands()) {
    all.push_back({"Field", command.menu_label, {}, command.run, command.enabled});
    if (!command.tip.key.empty()) all.back().keys = {command.tip.key};
    all.back().starts_group = std::exchange(group, command.group) != command.group;
  }
  return all;
}

}  // namespace voxloupe
