#pragma once

// Figures and movies. They are annotated by the code that annotates the panes, but need no window and no ImGui context,
// so the commands and scripts use this too.

#include "viewer/state/export_page.hpp"

namespace voxloupe {

/// The pictures of a pane of `size`, with nothing drawn over them.
std::vector<PicturePart> pane_parts(const Workspace& workspace, PaneId pane, glm::ivec2 size, double line_width);

/// Lays out what has been chosen. The view is framed anew, so that it takes the same share of each panel. Unless the
/// choice has a line width, the workspace's must be that of the chosen size already. `files` are as export_files gives
/// them.
///
/// Throws Error where the choice does not suit the view or the files. It draws nothing, and is quick.
Export compose_export(Workspace workspace, ExportChoice choice, std::vector<std::filesystem::path> files);

}  // namespace voxloupe
