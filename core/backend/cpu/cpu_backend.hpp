#pragma once

#include "core/backend/backend.hpp"

namespace voxloupe {

std::shared_ptr<Backend> make_cpu_backend();

}  // namespace voxloupe
