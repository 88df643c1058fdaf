#include "core/scene/layer_look.hpp"
#include "viewer/state/recipes.hpp"
#include "viewer/ui/choices.hpp"
#include "viewer/ui/dialogs/file_dialogs.hpp"
#include "viewer/ui/dialogs/layer_dialog.hpp"

namespace voxloupe {
namespace {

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
    draw_level_field(ui, solid_.level);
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

std::unique_ptr<Dialog> make_surface_dialog(const Layer& layer, const LabelChoice& labels) {
  return std::make_unique<SurfaceDialog>(layer,
                                         layer.style == LayerStyle::Image ? std::nullopt : std::optional(labels));
}

}  // namespace voxloupe
