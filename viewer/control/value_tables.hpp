#pragma once

#include "core/engine/engine.hpp"
#include "viewer/state/loupe.hpp"
#include "viewer/state/measuring.hpp"

namespace voxloupe {

// These read voxels and wait for the engine, so they belong in a task.

LoupeTable read_loupe(Engine& engine, const LoupeQuery& query);
TexelValues read_texels(Engine& engine, const TexelQuery& query);
/// Images are sampled through the query's filter. Labels are read as they are stored.
Profile read_profile(Engine& engine, const ProfileQuery& query);

}  // namespace voxloupe
