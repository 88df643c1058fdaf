#pragma once

#include "viewer/state/workspace.hpp"
#include "viewer/ui/dialogs/dialog.hpp"

namespace voxloupe {

// Each asks for the numbers of a field operation, and starts it on the selected layer.

std::unique_ptr<Dialog> make_box_dialog(const Workspace& workspace);
std::unique_ptr<Dialog> make_gaussian_dialog(const Workspace& workspace);
std::unique_ptr<Dialog> make_materials_dialog(const Workspace& workspace);
std::unique_ptr<Dialog> make_subtract_dialog(const Workspace& workspace);
std::unique_ptr<Dialog> make_crop_dialog(const Workspace& workspace);
std::unique_ptr<Dialog> make_measure_dialog(const Workspace& workspace);

}  // namespace voxloupe
