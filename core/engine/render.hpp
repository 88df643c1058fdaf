#pragma once

#include <climits>

#include "core/engine/engine.hpp"
#include "core/scene/requests.hpp"
#include "core/support/progress.hpp"

namespace voxloupe {

// Volumes that the back end cannot hold are drawn at the finest level that it can: see core/engine/fit.hpp.

/// One 3D picture so far, in float colour and depth. Its memory is used again for the next picture.
struct Film {
  /// Grows to what a picture needs of it.
  struct Plane {
    Buffer buffer;
    std::size_t bytes = 0;
  };

  int passes = 0;  // that are complete
  int rows = 0;    // of the pass after those
  Plane colors;    // the sums of the passes; or, where one pass is the whole picture, its pixels
  Plane depths;
  Plane plane_image;

  void restart() { passes = rows = 0; }
};

/// 1, or kRefinementPasses.
int pass_count(const RenderRequest& request);

/// Draws up to `most_rows` more rows of a pass. If that completes the pass, it leaves the mean of the passes so far in
/// `target` and returns true. After Cancelled, restart the film.
bool render_pass(Engine& engine, const RenderRequest& request, Film& film, Target target,
                 const std::stop_token& stop = {}, int most_rows = INT_MAX);

/// Draws all passes.
void render(Engine& engine, const RenderRequest& request, Target target, const std::stop_token& stop = {});

/// Does all the precomputation for a request, and waits for it. Drawing does the same by itself.
void prepare_render(Engine& engine, const RenderRequest& request, const Progress& progress = {});

}  // namespace voxloupe
