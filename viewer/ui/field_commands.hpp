#pragma once

#include "viewer/ui/actions.hpp"

namespace voxloupe {

// What the Field menu and the panels share. These need a view that is not empty, and work on the selected layer.

/// The pin; without one the pointer, or away from the slices the crosshair. In the world.
glm::dvec3 loupe_point(const Ui& ui);
void toggle_loupe_pin(Ui& ui);

constexpr const char* kCopyAsCudaTip =
    "Copy a whole program that makes this fetch: the array, the texture object and a kernel";
void copy_as_cuda(Ui& ui);

/// A button of the Field section, and an item of the Field menu.
struct FieldCommand {
  enum class Group { Show, GoTo, Make, Vectors, Result };

  Group group;
  const char* id;
  std::string button;
  std::string menu_label;
  Tip tip;
  std::function<void(Ui&)> run;
  bool (*enabled)(const Ui&);
};

const std::vector<FieldCommand>& field_commands();

/// The Field menu.
std::vector<Action> field_actions();

}  // namespace voxloupe
