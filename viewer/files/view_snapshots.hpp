#pragma once

#include "viewer/files/view_file.hpp"

namespace voxloupe {

/// As save_view, but the layers that no file has the voxels of are first written beside it, as NAME.layerN.nrrd.
void save_view_with_snapshots(const std::filesystem::path& path, SavedView saved, const Progress& progress);

}  // namespace voxloupe
