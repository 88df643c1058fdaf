#pragma once

#include "core/engine/shared_engine.hpp"
#include "viewer/files/view_file.hpp"

namespace voxloupe {

/// Gives the layers of `saved`, which was read from a FILE argument, their voxels. Each file is read once, and results
/// are made again. `for_window` also copies the voxels into memory, and counts their values.
SavedView open_view(SavedView saved, const std::filesystem::path& argument, SharedEngine& engine, bool for_window,
                    const Progress& progress = {});

}  // namespace voxloupe
