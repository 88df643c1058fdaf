#include "viewer/state/captions.hpp"
#include "viewer/ui/widgets.hpp"

namespace voxloupe {
namespace {

class DetailsDialog final : public Dialog {
 public:
  DetailsDialog(Volume volume, std::shared_ptr<const LayerDetails> details)
      : volume_(std::move(volume)), details_(std::move(details)) {}

  std::string title() const override { return volume_.name; }
  double width() const override { return 600; }

  bool draw(Ui& ui) override {
    const glm::ivec3 dims = volume_.layout.dims;
    const glm::dvec3 spacing = volume_.geometry.spacing();
    const std::string unit = volume_.geometry.unit.empty() ? "(unit unknown)" : unit_symbol(volume_.geometry);
    const Statistics& statistics = details_->statistics;
    dialog_row("File", details_->file.path.string());
    dialog_row("Format", fmt::format("{}, {}", details_->format, details_->file_type));
    dialog_row("Size", fmt::format("{} × {} × {} voxels", dims.x, dims.y, dims.z));
    if (volume_.layout.channels > 1) dialog_row("Channels", std::to_string(volume_.layout.channels));
    if (volume_.frames > 1) dialog_row("Frames", std::to_string(volume_.frames));
    dialog_row("Spacing", fmt::format("{:.5g} × {:.5g} × {:.5g} {}", spacing.x, spacing.y, spacing.z, unit));
    dialog_row("World", volume_.geometry.oriented ? "RAS+: x to the right, y anterior, z superior" : "Not oriented");
    const std::string& values = ui.texts["details.values"] =
        fmt::format("{:.7g} to {:.7g}, mean {:.5g}{}", statistics.min, statistics.max, statistics.mean,
                    statistics.estimated ? ", estimated from a sample" : "");
    dialog_row("Values", values);
    if (!details_->notes.empty()) ImGui::Spacing();
    for (const Note& note : details_->notes) {
      remark(note.warning ? icon::kWarning : icon::kInfo, note.warning ? color::kAccent : color::kDim, note.text);
    }
    return true;
  }

 private:
  Volume volume_;
  std::shared_ptr<const LayerDetails> details_;
};

}  // namespace

std::unique_ptr<Dialog> make_details_dialog(const Volume& volume, std::shared_ptr<const LayerDetails> details) {
  return std::make_unique<DetailsDialog>(volume, std::move(details));
}

}  // namespace voxloupe
