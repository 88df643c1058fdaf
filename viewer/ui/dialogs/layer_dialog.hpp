#pragma once

#include "viewer/ui/ui.hpp"

namespace voxloupe {

/// What the dialogs that work on a layer have: the layer's name, a few words, some fields, and two buttons.
class LayerDialog : public Dialog {
 public:
  LayerDialog(const char* title, const char* words, const char* verb = "Apply")
      : title_(title), words_(words), verb_(verb) {}

  std::string title() const override { return title_; }
  double width() const override { return 420; }
  bool draw(Ui& ui) override;

 protected:
  void draw_level_field(Ui& ui, double& level) const;

 private:
  virtual const Layer& layer(Ui& ui) const { return ui.workspace.selected_layer(); }
  /// Returns what is wrong with them, or nothing.
  virtual std::string draw_fields(Ui& ui) = 0;
  virtual void start(Ui& ui) = 0;

  const char* title_;
  const char* words_;
  const char* verb_;
};

/// Asks for the parameters of a field operation, and starts it on the selected layer.
std::unique_ptr<Dialog> make_operation_dialog(const Workspace& workspace, const Operation& operation);
/// Measures a level set of the selected layer, and proposes `level`.
std::unique_ptr<Dialog> make_level_set_dialog(double level);
/// Saves the mesh of an image's level, or else of these labels.
std::unique_ptr<Dialog> make_surface_dialog(const Layer& layer, const LabelChoice& labels);

}  // namespace voxloupe
