#pragma once

#include "core/engine/render.hpp"
#include "viewer/state/pictures.hpp"

namespace voxloupe {

// How each kind of request is drawn, whichever path its frames take.

glm::ivec2 picture_size(const PictureRequest& request);
int picture_passes(const PictureRequest& request);

/// The same picture with `divisor` times fewer pixels each way.
PictureRequest coarsened(const PictureRequest& request, double divisor);

/// The same picture with RenderRequest::draft.
PictureRequest drafted(PictureRequest request);

/// Draws pass number `pass`, from 0. Passes come in order, with the same `refinement`. Only a difference returns
/// figures.
std::optional<DifferenceFigures> draw_pass(Engine& engine, const PictureRequest& request, int pass,
                                           Film& refinement, Target target, const std::stop_token& stop = {});

}  // namespace voxloupe
