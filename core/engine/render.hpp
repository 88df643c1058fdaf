#pragma once

#include <climits>

#include "core/engine/engine.hpp"
#include "core/scene/detail.hpp"
#include "core/scene/requests.hpp"
#include "core/support/progress.hpp"

namespace voxloupe {

// Volumes that are not whole textures are streamed: each ray reads the level whose voxels are no larger than its pixel,
// and asks for the bricks that it misses. Unless the request is a preview, drawing waits for those.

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

  // Of paths.
  Plane squares;
  Plane guide;
  Plane radiance;  // as it was last shown, before the exposure
  bool converged = false;
  bool shows_every_pass = true;  // otherwise only the last is denoised, and put in the target

  Detail detail;  // of the first pass
  // Where a picture needs more bricks than fit, it is drawn in smaller parts, and in the end with less detail.
  std::size_t most_pixels = INT_MAX;
  double coarsening = 1;

  void restart() {
    passes = rows = 0;
    converged = false;
    most_pixels = INT_MAX;
    coarsening = 1;
  }
};

/// The most that a picture takes. Paths may converge sooner.
int pass_count(const RenderRequest& request);
/// The paths or rays for each pixel in a picture's first passes.
int sample_count(const RenderRequest& request, int passes);

/// Draws up to `most_rows` more rows of a pass. If that completes the pass, it leaves the mean of the passes so far in
/// `target` and returns true. After Cancelled, restart the film.
bool render_pass(Engine& engine, const RenderRequest& asked, Film& film, Target target,
                 const std::stop_token& stop = {}, int most_rows = INT_MAX);

/// Draws all passes.
Detail render(Engine& engine, const RenderRequest& request, Target target, const Progress& progress = {});

/// The same for paths. It leaves their linear radiance over the background in `radiance`, on the host.
Detail render_radiance(Engine& engine, const RenderRequest& request, std::vector<glm::vec3>& radiance,
                       const Progress& progress = {});

/// Does all the precomputation for a request, and waits for it. Drawing does the same by itself, but for one thing:
/// only this gives a preview's first frame its coarsest bricks.
void prepare_render(Engine& engine, const RenderRequest& asked, const Progress& progress = {});

}  // namespace voxloupe
