#pragma once

#include "core/engine/render.hpp"
#include "viewer/state/pictures.hpp"

namespace voxloupe {

// How each kind of request is drawn, whichever path its frames take.

glm::ivec2 picture_size(const PictureRequest& request);
int picture_passes(const PictureRequest& request);
/// The rays or paths for each pixel in a picture's first passes.
int picture_samples(const PictureRequest& request, int passes);
bool is_3d(const PictureRequest& request);

/// Whether drawing it writes Target::depths.
bool gives_depths(const PictureRequest& request);

/// The same picture with fewer pixels.
PictureRequest coarsened(PictureRequest request, glm::ivec2 size);

/// Makes the textures and tables that the picture needs at any size. Drawing does the same by itself.
void prepare_picture(Engine& engine, const PictureRequest& request, const std::stop_token& stop);

struct Drawn {
  bool completed = true;  // the target holds a frame
  std::optional<DifferenceFigures> difference;
  Detail detail;
};

/// Draws up to `rows` more rows of a 3D picture's current pass. The other kinds are always drawn whole.
Drawn draw_rows(Engine& engine, const PictureRequest& request, int rows, Film& film, Target target,
                const std::stop_token& stop);

}  // namespace voxloupe
