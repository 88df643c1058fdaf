#include <cstdint>

#include "viewer/live/texel_kernel.hpp"

namespace voxloupe {
namespace {

constexpr unsigned kBlock = 256;

template <class Voxel, class Texel>
__global__ void convert(TexelConversion job) {
  const std::size_t at = std::size_t(blockIdx.x) * kBlock + threadIdx.x;
  if (at >= job.count) return;
  const Voxel* voxel = static_cast<const Voxel*>(job.voxels) + at * job.channels;
  Texel* texel = static_cast<Texel*>(job.texels) + at * job.padded_channels;
  for (int c = 0; c < job.padded_channels; ++c) texel[c] = c < job.channels ? Texel(voxel[c]) : Texel{};
}

}  // namespace

cudaError_t launch_conversion(const TexelConversion& conversion, cudaStream_t stream) {
  auto* kernel = convert<double, float>;
  if (conversion.scalar_bytes == 1) kernel = convert<std::uint8_t, std::uint8_t>;
  if (conversion.scalar_bytes == 2) kernel = convert<std::uint16_t, std::uint16_t>;
  if (conversion.scalar_bytes == 4) kernel = convert<std::uint32_t, std::uint32_t>;
  kernel<<<unsigned((conversion.count + kBlock - 1) / kBlock), kBlock, 0, stream>>>(conversion);
  return cudaGetLastError();
}

}  // namespace voxloupe
