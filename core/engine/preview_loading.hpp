#pragma once

// Loads what previews do not wait for.

#include "core/engine/engine.hpp"
#include "core/engine/texture_key.hpp"
#include "core/scene/requests.hpp"

namespace voxloupe {

/// The whole textures that would take seconds to make, and for which a preview shows a draft.
std::vector<TextureKey> slow_textures(Engine& engine, const RenderRequest& asked);
void load_slow_textures(Engine& engine, const RenderRequest& asked, const Progress& progress);

/// Reads some of the bricks that previews of a request have missed. `retries` includes those that have failed.
void load_bricks(Engine& engine, const RenderRequest& asked, bool retries, const std::stop_token& stop);

}  // namespace voxloupe
