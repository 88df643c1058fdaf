#pragma once

#include "viewer/state/workspace.hpp"

namespace voxloupe {

/// Why the view cannot move as chosen; empty where it can.
std::string motion_obstacle(const View& view, const ExportChoice& choice);

// The others need a motion that has no obstacle.

int motion_frames(const View& view, const ExportChoice& choice);
double motion_rate(const View& view, const ExportChoice& choice);

/// The view in one of a motion's frames.
View moved_view(View view, const ExportChoice& choice, int frame);

/// Moves a pane's slice to the `index`th of `count` even places in a range of the volume's depth, from 0 to 1. It keeps
/// to whole voxels where there are enough of them.
void go_to_place(View& view, PaneId pane, glm::dvec2 range, int index, int count);

bool is_movie(const std::filesystem::path& path);

/// `path` itself for a still or a movie; otherwise NAME-000.png, NAME-001.png and so on.
std::vector<std::filesystem::path> export_files(const View& view, const ExportChoice& choice,
                                                const std::filesystem::path& path);

}  // namespace voxloupe
