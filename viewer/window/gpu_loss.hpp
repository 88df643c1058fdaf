#pragma once

#include "core/backend/backend.hpp"
#include "viewer/ui/ui.hpp"

namespace voxloupe {

/// After the GPU has failed: takes the layers that lived only there out of the view and of undo, and tells the user.
void drop_gpu_layers(Ui& ui, const Backend& failed, const std::string& cause);

}  // namespace voxloupe
