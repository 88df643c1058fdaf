#pragma once

#include "core/backend/backend.hpp"

namespace voxloupe {

/// Starts CUDA on the GPU that choose_backend describes. Throws an Error that says, as a phrase, why it cannot.
std::shared_ptr<Backend> make_cuda_backend(const BackendOptions& options);

}  // namespace voxloupe
