#include "viewer/state/folder.hpp"
#include "viewer/ui/dialogs/dialog_widgets.hpp"
#include "viewer/ui/dialogs/file_dialogs.hpp"
#include "viewer/ui/pane_pages.hpp"

namespace voxloupe {
namespace {

constexpr int kMostTurntableFrames = 1000;

class ExportDialog final : public Dialog {
 public:
  explicit ExportDialog(const Ui& ui) : choice_(ui.last_export) {
    choice_.pane = ui.hovered_pane.value_or(choice_.pane);
  }

  std::string title() const override { return "Export a picture"; }
  double width() const override { return 480; }

  bool draw(Ui& ui) override {
    const glm::ivec2 pane_size = choose_pane(ui, choice_.pane);
    draw_size(ui, pane_size);
    row("Draw");
    checkbox(ui, "export.annotations", "Annotations", choice_.annotations,
             {"Letters, scale bar, colour bar, measurements and the box, drawn sharp at this size"});
    ImGui::SameLine(0, px(16));
    const bool in_3d = shows_volume(choice_.pane);
    checkbox(ui, "export.crosshair", in_3d ? "Plane's outline" : "Crosshair", choice_.crosshair,
             {in_3d ? "Where the slice meets the box" : "The lines through the crosshair"});
    if (in_3d) draw_turntable(ui);
    ImGui::Spacing();
    const std::optional<bool> answer = accept_or_cancel(ui, "Export…", "Choose the file");
    if (answer == true) choose_file(ui, pane_size);
    return answer != false;
  }

 private:
  void draw_size(Ui& ui, glm::ivec2 pane_size) {
    const auto follow = [&](int axis) {
      if (!choice_.pane_shape) return;
      const glm::dvec2 shape = pane_size;
      const double factor =
          std::min(choice_.size[axis] / shape[axis], kLargestPictureSide / std::max(shape.x, shape.y));
      choice_.size = glm::max(glm::round(shape * factor), 1.0);
    };
    if (choice_.size.x == 0) choice_.size = glm::min(2 * pane_size, kLargestPictureSide);
    if (std::exchange(shaped_for_, pane_size) != pane_size) follow(0);
    row("Size");
    for (int axis = 0; axis < 2; ++axis) {
      std::int64_t side = choice_.size[axis];
      const Tip tip{fmt::format("The {} in pixels, up to {}", axis == 0 ? "width" : "height", kLargestPictureSide)};
      if (whole_field(ui, axis == 0 ? "export.width" : "export.height", side, {1, kLargestPictureSide}, tip, px(84))) {
        choice_.size[axis] = int(side);
        follow(axis);
      }
      ImGui::SameLine();
      if (axis == 0) text("×", color::kDim);
      ImGui::SameLine(0, px(axis == 0 ? 6 : 16));
    }
    if (checkbox(ui, "export.shape", "Shape of the pane", choice_.pane_shape,
                 {"Otherwise the volume takes the same share of a picture of any shape"})) {
      follow(0);
    }
    ui.texts["export.size"] = fmt::format("{}x{}", choice_.size.x, choice_.size.y);
  }

  void draw_turntable(Ui& ui) {
    row("Motion");
    checkbox(ui, "export.turntable", "Turntable", choice_.turntable, {"One turn about z, as numbered files"});
    if (!choice_.turntable) return;
    ImGui::SameLine(0, px(16));
    std::int64_t frames = choice_.frames;
    whole_field(ui, "export.frames", frames, {1, kMostTurntableFrames}, {fmt::format("Up to {}", kMostTurntableFrames)},
                px(84));
    choice_.frames = int(frames);
    ImGui::SameLine();
    text("frames", color::kDim);
  }

  void choose_file(Ui& ui, glm::ivec2 pane_size) const {
    ui.last_export = choice_;
    const auto save = [choice = choice_, pane_size](Ui& now, const std::filesystem::path& path) {
      now.controller.export_pages(pane_pages(now.workspace, choice, pane_size, path));
    };
    ui.dialog = make_save_dialog(
        ui, {.title = choice_.turns() ? "Export frames, with their numbers after this name" : "Export a picture",
             .name = fmt::format("{}-{}.png", bare_name(ui.view().scene.layers.front().data->file.path),
                                 name_of(choice_.pane)),
             .endings = {".png"},
             .save = save,
             .files = [choice = choice_](const std::filesystem::path& path) { return export_paths(choice, path); }});
  }

  ExportChoice choice_;
  glm::ivec2 shaped_for_{0};
};

}  // namespace

std::unique_ptr<Dialog> make_export_dialog(const Ui& ui) { return std::make_unique<ExportDialog>(ui); }

}  // namespace voxloupe
