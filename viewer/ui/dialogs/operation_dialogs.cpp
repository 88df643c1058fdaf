#include "viewer/ui/dialogs/operation_dialogs.hpp"

#include "core/scene/layer_look.hpp"
#include "viewer/state/compare.hpp"
#include "viewer/state/recipes.hpp"
#include "viewer/ui/choices.hpp"
#include "viewer/ui/dialogs/dialog_widgets.hpp"
#include "viewer/ui/dialogs/file_dialogs.hpp"
#include "viewer/ui/number_fields.hpp"

namespace voxloupe {
namespace {

constexpr const char* kAddLevelIcon = "\uf067";
constexpr std::size_t kMostTypedLevels = 12;

/// What the dialogs that work on a layer have: the layer's name, a few words, some fields, and two buttons.
class LayerDialog : public Dialog {
 public:
  LayerDialog(const char* title, const char* words, const char* verb = "Apply")
      : title_(title), words_(words), verb_(verb) {}

  std::string title() const override { return title_; }
  double width() const override { return 420; }

  bool draw(Ui& ui) override {
    if (ui.view().empty()) return false;
    wrapped_text(words_);
    ImGui::Dummy({0, px(2)});
    row("Layer");
    text(elided(layer(ui).volume.name, ImGui::GetContentRegionAvail().x));
    const std::string problem = draw_fields(ui);
    if (!problem.empty()) remark(icon::kWarning, color::kError, ui.texts["dialog.problem"] = problem);
    ImGui::Dummy({0, px(4)});
    const std::optional<bool> accepted = accept_or_cancel(ui, verb_, "Start, in the background", problem.empty());
    if (accepted.value_or(false)) start(ui);
    return !accepted;
  }

 private:
  virtual const Layer& layer(Ui& ui) const { return ui.workspace.selected_layer(); }
  /// Returns what is wrong with them, or nothing.
  virtual std::string draw_fields(Ui& ui) = 0;
  virtual void start(Ui& ui) = 0;

  const char* title_;
  const char* words_;
  const char* verb_;
};

void draw_edge_modes(Ui& ui) {
  AddressModes modes = ui.view().scene.sampler.address;
  std::ranges::replace(modes, Address::None, Address::Clamp);
  row("Edges");
  text(address_label(modes));
  describe(ui, "operation.edges", {"What is read past the volume's ends. The Sampler section's address modes set it."});
}

const Layer& operated_layer(const Workspace& workspace) {
  return workspace.view.scene.layers[workspace.selected_index()];
}

/// The 3D picture's crop box is the likely one, but it is in the first layer's coordinates.
Box likely_box(const Workspace& workspace) {
  const View& view = workspace.view;
  const Volume& volume = operated_layer(workspace).volume;
  const glm::dvec3 dims = volume.layout.dims;
  const bool same_grid = volume.geometry == view.base().geometry && volume.layout.dims == view.base().layout.dims;
  const Box shown{glm::round(view.style.crop_low * dims), glm::round(view.style.crop_high * dims)};
  return same_grid ? shown : volume.layout.box();
}

/// Draws a parameter of each type, and returns what is wrong with it, or nothing.
struct ParameterField {
  Ui& ui;
  const Parameter& parameter;
  std::size_t& operand;  // the layer that is chosen

  std::string id() const { return std::string("operation.") + parameter.name; }

  std::string operator()(int* number) const {
    row(parameter.label);
    whole_field(ui, id(), *number, {parameter.least, parameter.most}, {parameter.tip});
    return "";
  }

  std::string operator()(double* number) const {
    row(parameter.label);
    number_field(ui, id(), *number, {0.02, 4}, {parameter.tip});
    return "";
  }

  std::string operator()(std::vector<double>* list) const {
    const Layer& layer = ui.workspace.selected_layer();
    const double step = layer.contour_spacing > 0 ? layer.contour_spacing : (layer.window.high - layer.window.low) / 16;
    std::vector<double>& levels = *list;
    std::optional<std::ptrdiff_t> removed;
    for (std::size_t i = 0; i < levels.size(); ++i) {
      const std::string own = fmt::format("operation.level.{}", i);
      row(i == 0 ? parameter.label : "");
      const float width = ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - px(4);
      number_field(ui, own, levels[i], {step / 50, 6, width}, {parameter.tip});
      ImGui::SameLine(0, px(4));
      if (i > 0) {
        if (icon_button(ui, own + ".remove", icon::kClose, {"Remove this level"})) removed = i;
        continue;
      }
      ImGui::BeginDisabled(levels.size() >= kMostTypedLevels);
      if (icon_button(ui, "operation.add", kAddLevelIcon, {"Add a level"})) levels.push_back(levels.back() - step);
      ImGui::EndDisabled();
    }
    if (removed) levels.erase(levels.begin() + *removed);
    return "";
  }

  std::string operator()(Box* box) const {
    const VoxelLayout& layout = ui.workspace.selected_layer().volume.layout;
    row("From");
    whole_vector_field(ui, "operation.from", box->begin, layout.dims, {"The first voxel that is kept"});
    row("Up to");
    whole_vector_field(ui, "operation.to", box->end, layout.dims, {"One past the last voxel that is kept"});
    return layout.holds(*box) ? "" : "The box holds no voxel.";
  }

  std::string operator()(Layer* /*filled_in_later*/) const {
    const std::vector<Layer>& layers = ui.view().scene.layers;
    row(parameter.label);
    begin_list("operands", {0, ImGui::GetFrameHeight() * std::min(double(layers.size() - 1), 6.5) + 2 * px(4)});
    for (std::size_t i = 0; i < layers.size(); ++i) {
      if (i == ui.workspace.selected_index()) continue;
      const Channels channels = layers[i].channels;
      const std::string detail = channels.mode == ChannelMode::Single ? fmt::format("channel {}", channels.index) : "";
      if (list_row(ui, fmt::format("operation.other.{}", i), "−", layers[i].volume.name, detail, i == operand) > 0)
        operand = i;
    }
    ImGui::EndChild();
    return operand < layers.size() && operand != ui.workspace.selected_index() ? "" : "Choose another layer.";
  }
};

class OperationDialog final : public LayerDialog {
 public:
  OperationDialog(const Workspace& workspace, const Operation& operation)
      : LayerDialog(about(operation).title, about(operation).words), operation_(operation) {
    const std::size_t own = workspace.selected_index();
    operand_ = source_of(workspace.view, own).value_or(own > 0 ? own - 1 : 1);
    for (const Parameter& parameter : parameters_of(operation_)) {
      if (const auto* box = std::get_if<Box*>(&parameter.value)) **box = likely_box(workspace);
    }
  }

 private:
  std::string draw_fields(Ui& ui) override {
    std::string problem;
    for (const Parameter& parameter : parameters_of(operation_)) {
      problem += std::visit(ParameterField{ui, parameter, operand_}, parameter.value);
    }
    if (about(operation_).reads_past_edges) draw_edge_modes(ui);
    const std::string past_limits = limits_problem(operation_);
    return past_limits.empty() ? problem : past_limits + ".";
  }
  void start(Ui& ui) override {
    const std::vector<Layer>& layers = ui.view().scene.layers;
    ui.controller.apply(ui.workspace.selected_layer().id, operation_, layers[std::min(operand_, layers.size() - 1)].id);
  }

  Operation operation_;
  std::size_t operand_ = 0;
};

class MeasureDialog final : public LayerDialog {
 public:
  explicit MeasureDialog(double level)
      : LayerDialog("Measure a level set", "The area of the surface at a level, and the volume below that level.",
                    "Measure"),
        level_(level) {}

 private:
  std::string draw_fields(Ui& ui) override {
    const ValueRange window = ui.workspace.selected_layer().window;
    row("Level");
    number_field(ui, "operation.level", level_, {drag_speed(window), 6}, {"Drag, or click and type"});
    return "";
  }
  void start(Ui& ui) override { ui.controller.measure(ui.workspace.selected_layer().id, level_); }

  double level_;
};

class SurfaceDialog final : public LayerDialog {
 public:
  SurfaceDialog(const Layer& layer, const std::optional<LabelChoice>& labels)
      : LayerDialog("Save a surface", "A closed mesh in world coordinates, as STL, PLY or GLB.", "Save…"),
        id_(layer.id),
        solid_{.level = layer.level, .labels = labels, .smooth = labels.has_value()} {}

 private:
  const Layer& layer(Ui& ui) const override {
    return ui.view().scene.layers[ui.view().index_of(id_).value_or(ui.workspace.selected_index())];
  }

  /// Empty unless the surface is of one label.
  std::string label_name(Ui& ui) const {
    if (!solid_.labels || !solid_.labels->only || solid_.labels->listed.size() != 1) return "";
    const LabelLook look = look_of_label(layer(ui), solid_.labels->listed[0]);
    return look.name.empty() ? std::to_string(look.label) : look.name;
  }

  std::string draw_fields(Ui& ui) override {
    if (solid_.labels) {
      const std::string name = label_name(ui);
      row("Labels");
      text(name.empty() ? "All that are shown, together" : elided(name, ImGui::GetContentRegionAvail().x));
      row("");
      checkbox(ui, "surface.smooth", "Smooth", solid_.smooth, {"Evens out the steps between the voxels"});
      return "";
    }
    const ValueRange window = layer(ui).window;
    row("Level");
    number_field(ui, "operation.level", solid_.level, {drag_speed(window), 6}, {"Drag, or click and type"});
    row("Inside");
    const Choice sides[] = {{"Above", {"The values above the level, as in a scan"}},
                            {"Below", {"The values below the level, as in a distance field"}}};
    if (const auto picked = segmented(ui, "surface.inside", sides, int(solid_.below))) solid_.below = *picked == 1;
    return "";
  }

  void start(Ui& ui) override {
    const auto save = [id = layer(ui).id, solid = solid_](Ui& later, const std::filesystem::path& path) {
      later.controller.save_surface(id, solid, path);
    };
    const std::string name = label_name(ui);
    std::string file = fmt::format("{}-{}.stl", file_stem(recipe_of(layer(ui))), name.empty() ? "surface" : name);
    std::ranges::replace(file, '/', '-');
    ui.dialog = make_save_dialog(ui, {"Save the surface as .stl, .ply or .glb", file, {".stl", ".ply", ".glb"}, save});
  }

  LayerId id_;
  Solid solid_;
};

}  // namespace

std::unique_ptr<Dialog> make_operation_dialog(const Workspace& workspace, const Operation& operation) {
  return std::make_unique<OperationDialog>(workspace, operation);
}

std::unique_ptr<Dialog> make_surface_dialog(const Layer& layer, const LabelChoice& labels) {
  return std::make_unique<SurfaceDialog>(layer,
                                         layer.style == LayerStyle::Image ? std::nullopt : std::optional(labels));
}

std::unique_ptr<Dialog> make_measure_dialog(const Workspace& workspace) {
  return std::make_unique<MeasureDialog>(operated_layer(workspace).level);
}

}  // namespace voxloupe
