#pragma once

#include "viewer/state/pictures.hpp"

namespace voxloupe {

/// A line for a POSIX shell that draws a picture of the view's layers, over the view's background, into `output`. It
/// has flags where they say it all, and otherwise the view inline. Throws Error for a difference, which no command
/// draws, and for voxels that no file has.
std::string picture_command(const View& view, const PictureRequest& request, const std::string& output);

}  // namespace voxloupe
