#pragma once

#include <functional>
#include <stop_token>

#include "core/volume/volume.hpp"

namespace voxloupe {

/// Shares small boxes, each one deep, among the cores. Throws Cancelled if a stop was requested.
void for_each_tile(glm::ivec3 extent, const std::stop_token& stop, const std::function<void(const Box&)>& work);

}  // namespace voxloupe
