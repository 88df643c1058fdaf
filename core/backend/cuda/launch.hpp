#pragma once

#include <cuda_runtime_api.h>

namespace voxloupe {

struct Job;

cudaError_t launch(const Job& job, cudaStream_t stream);

/// Fails where the build holds no code that this GPU can run.
cudaError_t find_kernels();

}  // namespace voxloupe
