#pragma once

// Fills the rows of a film, and sees that their rays get the bricks that they need.

#include "core/engine/march_launch.hpp"
#include "core/engine/scene_bricks.hpp"

namespace voxloupe {

/// Draws the film's next rows, up to `end_row`.
void fill_rows(FrameResources& resources, SceneBricks& bricks, const RenderRequest& request, Film& film,
               const FilmView& view, int end_row, const std::stop_token& stop);

/// Each level of bricks takes a round or two to find, which are far cheaper with a sixteenth of the rays.
void scout_bricks(Engine& engine, const MemoryPlan& plan, RenderRequest request, const std::stop_token& stop);

}  // namespace voxloupe
