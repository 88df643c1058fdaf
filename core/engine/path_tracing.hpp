#pragma once

// The passes of a path-traced picture: its paths, and what makes a picture of their sums.

#include "core/engine/march_scene.hpp"
#include "core/engine/render.hpp"

namespace voxloupe {

/// The paths for each pixel in a picture's first passes. Passes grow, since lanes are the busier the more they take.
int samples_in(const PathStyle& style, int passes);
/// The most that it takes; it may converge sooner.
int path_pass_count(const PathStyle& style);

/// Adds a part of a pass to the film. The first pass also draws the denoiser's guide and the depths.
void trace_part(FrameResources& resources, const RenderRequest& request, const Viewpoint& viewpoint,
                const std::vector<PreparedLayer>& layers, const MarchBand& band, Film& film,
                const std::stop_token& stop);

// These are for a film whose latest pass is complete, but not yet counted.

bool has_converged(FrameResources& resources, const RenderRequest& request, const Film& film);
/// Leaves the picture in `target`, which kernels must reach, and its radiance in the film.
void resolve_paths(FrameResources& resources, const RenderRequest& request, Film& film, Target target,
                   const std::stop_token& stop);

}  // namespace voxloupe
