#pragma once

#include "viewer/state/export_page.hpp"
#include "viewer/ui/ui.hpp"

namespace voxloupe {

/// Offers the panes that this frame has drawn, where there are several, and keeps `pane` among them. Returns its size.
glm::ivec2 choose_pane(Ui& ui, PaneId& pane);

/// The pictures of a pane of `size`, with nothing drawn over them.
std::vector<PicturePart> pane_parts(const Workspace& workspace, PaneId pane, glm::ivec2 size, double scale);

/// `path` itself, or for a turntable its numbered frames.
std::vector<std::filesystem::path> export_paths(const ExportChoice& choice, const std::filesystem::path& path);

/// What a pane of `pane_size` shows, framed for the chosen size: one page for each of the export_paths.
std::vector<ExportPage> pane_pages(Workspace workspace, const ExportChoice& choice, glm::ivec2 pane_size,
                                   const std::filesystem::path& path);

}  // namespace voxloupe
