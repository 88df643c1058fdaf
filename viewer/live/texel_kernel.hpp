#pragma once

#include <cuda_runtime_api.h>

namespace voxloupe {

/// As convert_voxels, between two buffers on the GPU. Scalars of 8 bytes are taken to be f64.
struct TexelConversion {
  const void* voxels;
  void* texels;
  std::size_t count;
  std::size_t scalar_bytes;
  int channels;
  int padded_channels;
};

cudaError_t launch_conversion(const TexelConversion& conversion, cudaStream_t stream);

}  // namespace voxloupe
