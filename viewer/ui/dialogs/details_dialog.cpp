#include "viewer/state/captions.hpp"
#include "viewer/state/placement.hpp"
#include "viewer/ui/dialogs/dialog_widgets.hpp"
#include "viewer/ui/number_fields.hpp"

namespace voxloupe {
namespace {

class DetailsDialog final : public Dialog {
 public:
  explicit DetailsDialog(Layer layer) : layer_(std::move(layer)), spacing_(layer_.volume.geometry.spacing()) {}

  std::string title() const override { return layer_.volume.name; }
  double width() const override { return 600; }

  bool draw(Ui& ui) override {
    const Volume& volume = layer_.volume;
    const DataSet& data = *layer_.data;
    const glm::ivec3 dims = volume.layout.dims;
    const glm::dvec3 spacing = volume.geometry.spacing();
    const std::string unit = volume.geometry.unit.empty() ? "(unit unknown)" : unit_symbol(volume.geometry);
    const Statistics& statistics = statistics_of(layer_);
    dialog_row("File", data.file.path.string());
    dialog_row("Format", fmt::format("{}, {}", data.format, data.file_type));
    dialog_row("Size", fmt::format("{} × {} × {} voxels", dims.x, dims.y, dims.z));
    if (volume.layout.channels > 1) dialog_row("Channels", std::to_string(volume.layout.channels));
    if (volume.frames > 1) dialog_row("Frames", std::to_string(volume.frames));
    bool stays = true;
    if (can_be_placed(layer_)) {
      stays = !draw_spacing(ui, unit);
    } else {
      dialog_row("Spacing", fmt::format("{:.5g} × {:.5g} × {:.5g} {}", spacing.x, spacing.y, spacing.z, unit));
    }
    dialog_row("World", volume.geometry.oriented ? "RAS+: x to the right, y anterior, z superior" : "Not oriented");
    const std::string& values = ui.texts["details.values"] =
        fmt::format("{:.7g} to {:.7g}, mean {:.5g}{}", statistics.min, statistics.max, statistics.mean,
                    statistics.estimated ? ", estimated from a sample" : "");
    dialog_row("Values", volume.frames > 1 ? fmt::format("{}, in frame {}", values, layer_.frame) : values);
    if (!data.notes.empty()) ImGui::Spacing();
    for (const Note& note : data.notes) {
      remark(note.warning ? icon::kWarning : icon::kInfo, note.warning ? color::kAccent : color::kDim, note.text);
    }
    return stays;
  }

 private:
  /// Returns whether it has been set.
  bool draw_spacing(Ui& ui, const std::string& unit) {
    const float start = ImGui::GetCursorPosX();
    ImGui::AlignTextToFramePadding();
    text("Spacing", color::kDim);
    for (int axis = 0; axis < 3; ++axis) {
      ImGui::SameLine(start + px(96 + 84 * axis));
      double length = spacing_[axis];
      number_field(ui, fmt::format("spacing.{}", "xyz"[axis]), length, {length / 200, 6, px(80), color::kAxes[axis]},
                   {"The distance from one voxel to the next"});
      if (length >= 1e-30 && length <= 1e30) spacing_[axis] = length;
    }
    ImGui::SameLine();
    text(unit);
    const std::optional<std::size_t> index = ui.view().index_of(layer_.id);
    if (!index || spacing_ == layer_.volume.geometry.spacing()) return false;
    ImGui::SameLine(0, px(12));
    if (!button(ui, "spacing.set", "Set",
                {"Use this spacing, also for layers on the same grid. The file is not changed."}))
      return false;
    set_spacing(ui.view(), *index, spacing_);
    return true;
  }

  Layer layer_;
  glm::dvec3 spacing_;
};

}  // namespace

std::unique_ptr<Dialog> make_details_dialog(const Layer& layer) { return std::make_unique<DetailsDialog>(layer); }

}  // namespace voxloupe
