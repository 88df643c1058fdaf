#pragma once

#include "viewer/files/outputs.hpp"
#include "viewer/files/view_file.hpp"

namespace voxloupe {

/// A view's file and its snapshots, each as it was just after it was written.
using WrittenFiles = std::map<std::filesystem::path, FileStamp>;

/// Writes a view, and beside it the voxels that no file has, as NAME.layerN.nrrd. All appear together or not at all.
///
/// A snapshot replaces a file only if that and the view are still as the `earlier` save left them. Otherwise the file
/// may be another view's, and the snapshot takes the first free name of NAME.layerN-2.nrrd and so on.
WrittenFiles write_view(const std::filesystem::path& path, SavedView saved, const WrittenFiles& earlier,
                        const Progress& progress);

}  // namespace voxloupe
