#pragma once

#include <array>

#include "core/io/load.hpp"

namespace voxloupe {

/// The middle slices across z and across y of a headerless file's first frame and first component. Each is a volume of
/// one slice of f32, thinned to a few hundred voxels a side. Throws Error where the file cannot be read in this way.
std::array<Volume, 2> preview_raw(const std::filesystem::path& path, const RawLayout& layout, const std::string& axes,
                                  const Progress& progress = {});

}  // namespace voxloupe
