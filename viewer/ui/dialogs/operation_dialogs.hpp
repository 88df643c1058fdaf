#pragma once

#include "viewer/state/workspace.hpp"
#include "viewer/ui/dialogs/dialog.hpp"

namespace voxloupe {

/// Asks for the parameters of a field operation, and starts it on the selected layer.
std::unique_ptr<Dialog> make_operation_dialog(const Workspace& workspace, const Operation& operation);
std::unique_ptr<Dialog> make_measure_dialog(const Workspace& workspace);
/// Of an image's level, or else of these labels.
std::unique_ptr<Dialog> make_surface_dialog(const Layer& layer, const LabelChoice& labels);

}  // namespace voxloupe
