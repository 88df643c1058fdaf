#pragma once

#include "core/backend/backend.hpp"

namespace voxloupe {

/// See BackendOptions::host_memory.
std::shared_ptr<Backend> make_cpu_backend(std::size_t memory_limit = 0);

}  // namespace voxloupe
