#pragma once

#include "core/engine/engine.hpp"
#include "core/scene/requests.hpp"
#include "core/support/progress.hpp"

namespace voxloupe {

// Volumes that the back end cannot hold are drawn at the finest level that it can: see core/engine/fit.hpp.

/// The passes of one 3D picture so far. Start each new picture by setting `passes` to 0; the memory is used again.
struct Refinement {
  int passes = 0;
  Buffer sums;
  std::size_t pixels = 0;
};

/// 1, or kRefinementPasses.
int pass_count(const RenderRequest& request);

/// Draws one more pass, and leaves the mean of those so far in `target`. After Cancelled, start the picture again.
void render_pass(Engine& engine, const RenderRequest& request, Refinement& refinement, Target target,
                 const std::stop_token& stop = {});

/// Draws all passes.
void render(Engine& engine, const RenderRequest& request, Target target, const std::stop_token& stop = {});

/// Does all the precomputation for a request, and waits for it. Drawing does the same by itself.
void prepare_render(Engine& engine, const RenderRequest& request, const Progress& progress = {});

}  // namespace voxloupe
