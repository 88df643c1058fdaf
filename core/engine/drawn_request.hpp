#pragma once

#include "core/engine/engine.hpp"
#include "core/scene/requests.hpp"

namespace voxloupe {

/// The request as the marcher draws it, with its label masks and its layers for values that are not finite. Paths take
/// no steps, and spread over their pixels by themselves; what they leave of the marcher's settings is for the
/// denoiser's guide.
RenderRequest as_drawn(Engine& engine, const RenderRequest& asked, const std::stop_token& stop = {});

}  // namespace voxloupe
