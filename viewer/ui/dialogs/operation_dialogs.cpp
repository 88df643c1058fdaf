#include "viewer/ui/dialogs/operation_dialogs.hpp"

#include "viewer/state/compare.hpp"
#include "viewer/ui/dialogs/dialog_widgets.hpp"
#include "viewer/ui/field_commands.hpp"

namespace voxloupe {
namespace {

constexpr const char* kAddLevelIcon = "\uf067";
constexpr std::size_t kMostTypedLevels = 12;

/// What all the operations' dialogs have: the layer's name, a few words, some fields, and two buttons.
class OperationDialog : public Dialog {
 public:
  OperationDialog(const char* title, const char* words, const char* verb = "Apply")
      : title_(title), words_(words), verb_(verb) {}

  std::string title() const override { return title_; }
  double width() const override { return 420; }

  bool draw(Ui& ui) override {
    if (ui.view().empty()) return false;
    wrapped_text(words_);
    ImGui::Dummy({0, px(2)});
    row("Layer");
    text(elided(ui.workspace.selected_layer().volume.name, ImGui::GetContentRegionAvail().x));
    const std::string problem = draw_fields(ui);
    if (!problem.empty()) remark(icon::kWarning, color::kError, ui.texts["dialog.problem"] = problem);
    ImGui::Dummy({0, px(4)});
    const std::optional<bool> accepted = accept_or_cancel(ui, verb_, "Start, in the background", problem.empty());
    if (accepted.value_or(false)) start(ui);
    return !accepted;
  }

 private:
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

class BoxDialog final : public OperationDialog {
 public:
  BoxDialog() : OperationDialog("Box filter", "Each voxel becomes the mean of the cube around it.") {}

 private:
  std::string draw_fields(Ui& ui) override {
    row("Radius");
    whole_field(ui, "operation.radius", radius_, {0, kLargestFilterRadius},
                {"In voxels. The cube's side is twice this, and one."});
    draw_edge_modes(ui);
    return "";
  }
  void start(Ui& ui) override { start_operation(ui, BoxFilter{int(radius_)}); }

  std::int64_t radius_ = 1;
};

class GaussianDialog final : public OperationDialog {
 public:
  GaussianDialog() : OperationDialog("Gaussian", "Smooths along each axis in turn, out to four times sigma.") {}

 private:
  std::string draw_fields(Ui& ui) override {
    row("Sigma");
    number_field(ui, "operation.sigma", gaussian_.sigma, {0.02, 4}, {"In voxels. Drag, or click and type."});
    draw_edge_modes(ui);
    if (gaussian_.sigma > 0 && 4 * gaussian_.sigma <= kLargestFilterRadius) return "";
    return fmt::format("Sigma must be above 0, and at most {}.", kLargestFilterRadius / 4);
  }
  void start(Ui& ui) override { start_operation(ui, gaussian_); }

  Gaussian gaussian_;
};

class MaterialsDialog final : public OperationDialog {
 public:
  explicit MaterialsDialog(double step)
      : OperationDialog("Distance to material", "A voxel's label is the number of levels that its value lies below."),
        step_(step) {}

 private:
  std::string draw_fields(Ui& ui) override {
    std::vector<double>& levels = materials_.levels;
    std::optional<std::ptrdiff_t> removed;
    for (std::size_t i = 0; i < levels.size(); ++i) {
      const std::string id = fmt::format("operation.level.{}", i);
      row(i == 0 ? "Levels" : "");
      const float width = ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - px(4);
      number_field(ui, id, levels[i], {step_ / 50, 6, width}, {"Drag, or click and type"});
      ImGui::SameLine(0, px(4));
      if (i > 0) {
        if (icon_button(ui, id + ".remove", icon::kClose, {"Remove this level"})) removed = i;
        continue;
      }
      ImGui::BeginDisabled(levels.size() >= kMostTypedLevels);
      if (icon_button(ui, "operation.add", kAddLevelIcon, {"Add a level"})) levels.push_back(levels.back() - step_);
      ImGui::EndDisabled();
    }
    if (removed) levels.erase(levels.begin() + *removed);
    return "";
  }
  void start(Ui& ui) override { start_operation(ui, materials_); }

  double step_;
  Materials materials_;
};

class SubtractDialog final : public OperationDialog {
 public:
  explicit SubtractDialog(std::size_t other)
      : OperationDialog("Subtract", "Where the other layer has another grid, it is sampled in the world."),
        other_(other) {}

 private:
  std::string draw_fields(Ui& ui) override {
    const std::vector<Layer>& layers = ui.view().scene.layers;
    row("Less");
    begin_list("operands", {0, ImGui::GetFrameHeight() * std::min(double(layers.size() - 1), 6.5) + 2 * px(4)});
    for (std::size_t i = 0; i < layers.size(); ++i) {
      if (i == ui.workspace.selected_index()) continue;
      const Channels channels = layers[i].channels;
      const std::string detail = channels.mode == ChannelMode::Single ? fmt::format("channel {}", channels.index) : "";
      if (list_row(ui, fmt::format("operation.other.{}", i), "−", layers[i].volume.name, detail, i == other_) > 0)
        other_ = i;
    }
    ImGui::EndChild();
    return other_ < layers.size() && other_ != ui.workspace.selected_index() ? "" : "Choose another layer.";
  }
  void start(Ui& ui) override { start_operation(ui, Subtract{}, other_); }

  std::size_t other_;
};

class CropDialog final : public OperationDialog {
 public:
  explicit CropDialog(const Box& box)
      : OperationDialog("Crop", "Keeps a box of voxels, with their type and their places in the world."), box_(box) {}

 private:
  static void draw_corner(Ui& ui, const char* id, glm::ivec3& corner, const Tip& tip) {
    const glm::dvec3 dims = ui.workspace.selected_layer().volume.layout.dims;
    for (int axis = 0; axis < 3; ++axis) {
      if (axis > 0) ImGui::SameLine();
      std::int64_t index = corner[axis];
      whole_field(ui, fmt::format("{}.{}", id, "xyz"[axis]), index, {0, dims[axis]}, tip, shared_width(3 - axis));
      mark_last_item(color::kAxes[axis]);
      corner[axis] = int(index);
    }
  }

  std::string draw_fields(Ui& ui) override {
    row("From");
    draw_corner(ui, "operation.from", box_.begin, {"The first voxel that is kept"});
    row("Up to");
    draw_corner(ui, "operation.to", box_.end, {"One past the last voxel that is kept"});
    return ui.workspace.selected_layer().volume.layout.holds(box_) ? "" : "The box holds no voxel.";
  }
  void start(Ui& ui) override { start_operation(ui, Crop{box_}); }

  Box box_;
};

class MeasureDialog final : public OperationDialog {
 public:
  explicit MeasureDialog(double level)
      : OperationDialog("Measure a level set", "The area of the surface at a level, and the volume below that level.",
                        "Measure"),
        level_(level) {}

 private:
  std::string draw_fields(Ui& ui) override {
    const ValueRange window = ui.workspace.selected_layer().window;
    row("Level");
    number_field(ui, "operation.level", level_, {(window.high - window.low) / 300, 6}, {"Drag, or click and type"});
    return "";
  }
  void start(Ui& ui) override {
    const Layer& layer = ui.workspace.selected_layer();
    ui.jobs.start("Measuring " + layer.volume.name, ui.services.fields().measure_work(layer, level_));
  }

  double level_;
};

const Layer& operated_layer(const Workspace& workspace) {
  return workspace.view.scene.layers[workspace.selected_index()];
}

}  // namespace

std::unique_ptr<Dialog> make_box_dialog(const Workspace& /*workspace*/) { return std::make_unique<BoxDialog>(); }

std::unique_ptr<Dialog> make_gaussian_dialog(const Workspace& /*workspace*/) {
  return std::make_unique<GaussianDialog>();
}

std::unique_ptr<Dialog> make_materials_dialog(const Workspace& workspace) {
  const Layer& layer = operated_layer(workspace);
  const double contours = layer.contour_spacing;
  return std::make_unique<MaterialsDialog>(contours > 0 ? contours : (layer.window.high - layer.window.low) / 16);
}

std::unique_ptr<Dialog> make_subtract_dialog(const Workspace& workspace) {
  const std::size_t own = workspace.selected_index();
  return std::make_unique<SubtractDialog>(source_of(workspace.view, own).value_or(own > 0 ? own - 1 : 1));
}

std::unique_ptr<Dialog> make_crop_dialog(const Workspace& workspace) {
  const View& view = workspace.view;
  const Volume& volume = operated_layer(workspace).volume;
  const glm::dvec3 dims = volume.layout.dims;
  // The 3D picture's crop box is the likely one, but it is in the first layer's coordinates.
  const bool same_grid = volume.geometry == view.base().geometry && volume.layout.dims == view.base().layout.dims;
  const Box shown{glm::round(view.style.crop_low * dims), glm::round(view.style.crop_high * dims)};
  return std::make_unique<CropDialog>(same_grid ? shown : volume.layout.box());
}

std::unique_ptr<Dialog> make_measure_dialog(const Workspace& workspace) {
  return std::make_unique<MeasureDialog>(operated_layer(workspace).level);
}

}  // namespace voxloupe
