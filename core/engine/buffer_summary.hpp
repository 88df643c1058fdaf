#pragma once

#include "core/backend/backend.hpp"
#include "core/volume/summary.hpp"

namespace voxloupe {

/// Of `count` scalars in memory that the back end's kernels can reach.
Summary summarize_buffer(Backend& backend, const std::byte* scalars, std::size_t count, ScalarType type);

}  // namespace voxloupe
