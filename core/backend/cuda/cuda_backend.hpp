#pragma once

#include "core/backend/backend.hpp"

namespace voxloupe {

/// Starts CUDA on the thread's current GPU. Throws an Error that says, as a phrase, why it cannot. A `memory_limit` of
/// 0 is none.
std::shared_ptr<Backend> make_cuda_backend(std::size_t memory_limit);

}  // namespace voxloupe
