#include "viewer/state/compare.hpp"
#include "viewer/state/recipes.hpp"
#include "viewer/ui/dialogs/dialog_widgets.hpp"
#include "viewer/ui/dialogs/layer_dialog.hpp"
#include "viewer/ui/number_fields.hpp"

namespace voxloupe {
namespace {

constexpr const char* kAddLevelIcon = "\uf067";
constexpr std::size_t kMostTypedLevels = 12;

void draw_edge_modes(Ui& ui) {
  AddressModes modes = ui.view().scene.sampler.address;
  std::ranges::replace(modes, Address::None, Address::Clamp);
  row("Edges");
  text(address_label(modes));
  describe(ui, "operation.edges", {"What is read past the volume's ends. The Sampler section's address modes set it."});
}

/// The 3D picture's crop box is the likely one, but it is in the first layer's coordinates.
Box likely_box(const Workspace& workspace) {
  const View& view = workspace.view;
  const Volume& volume = view.scene.layers[workspace.selected_index()].volume;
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

}  // namespace

std::unique_ptr<Dialog> make_operation_dialog(const Workspace& workspace, const Operation& operation) {
  return std::make_unique<OperationDialog>(workspace, operation);
}

}  // namespace voxloupe
