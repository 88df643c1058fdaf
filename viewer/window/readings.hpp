#pragma once

#include "core/engine/engine.hpp"
#include "viewer/state/loupe.hpp"

namespace voxloupe {

// These wait for the engine, so they do not belong on the UI thread.

LoupeTable read_loupe(Engine& engine, const LoupeQuery& query);
TexelValues read_texels(Engine& engine, const TexelQuery& query);

}  // namespace voxloupe
