#pragma once

#include "core/engine/engine.hpp"
#include "viewer/state/measuring.hpp"

namespace voxloupe {

/// Images are sampled through the query's filter. Labels are read as they are stored.
Profile read_profile(Engine& engine, const ProfileQuery& query);

}  // namespace voxloupe
