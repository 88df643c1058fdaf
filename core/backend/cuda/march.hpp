#pragma once

#include <cuda_runtime_api.h>

#include "core/kernel/march/path_job.hpp"

namespace voxloupe {

/// Each launches the leanest kernel that can draw the job's scene.
cudaError_t launch_marching(const CompositeJob& job, cudaStream_t stream);
cudaError_t launch_marching(const ProjectJob& job, cudaStream_t stream);
cudaError_t launch_marching(const ShadowJob& job, cudaStream_t stream);
cudaError_t launch_marching(const PathJob& job, cudaStream_t stream);
cudaError_t launch_marching(const ProbeJob& job, cudaStream_t stream);

}  // namespace voxloupe
