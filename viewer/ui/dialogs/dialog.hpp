#pragma once

#include <memory>
#include <string>

#include "viewer/state/layers.hpp"

namespace voxloupe {

struct Ui;

/// A modal box with a title. Esc and its close button end it. What is being entered in it lives in the object.
class Dialog {
 public:
  virtual ~Dialog() = default;

  virtual std::string title() const = 0;
  /// In pixels at scale 1.
  virtual double width() const { return 520; }
  /// Returns whether it stays open. It may set Ui::dialog to lead on to another.
  virtual bool draw(Ui& ui) = 0;
};

/// Draws Ui::dialog, if there is one.
void draw_dialog(Ui& ui);

std::unique_ptr<Dialog> make_about_dialog();
/// Finds an action by its name.
std::unique_ptr<Dialog> make_action_dialog();
std::unique_ptr<Dialog> make_details_dialog(const Layer& layer);
std::unique_ptr<Dialog> make_help_dialog();

}  // namespace voxloupe
