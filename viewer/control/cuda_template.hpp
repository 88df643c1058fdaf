#pragma once

namespace voxloupe {

/// The program that fetch_as_cuda fills in, as a format string with named fields.
constexpr const char* kCudaSource =
    R"(// One fetch from {width} x {height} x {depth} texels of {channels} x {type}{remarks}.
//
//   nvcc fetch.cu -o fetch && ./fetch [TEXELS.raw]
//
// It holds only the texels that the fetch reads, unless it is given a file of all of them, with x fastest.
#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                      \
  if (const cudaError_t status = (call)) {{                               \
    std::fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(status)); \
    return 2;                                                            \
  }}

using Texel = {texel};{texel_remark}
const cudaExtent kExtent = {{{width}, {height}, {depth}}};
const cudaChannelFormatDesc kFormat = {{{bits}, cudaChannelFormatKind{kind}}};

const struct {{
  size_t x, y, z;
  Texel texel;
}} kKnown[] = {{
{known}}};

// In the texture's coordinates.
const float3 kPoint = {point};
// What the loupe shows there as {row}, and how far a sum in another order may be from that.
const float kExpected[] = {{{expected}}};
const float kTolerance = {tolerance};

cudaTextureDesc textureDesc() {{
  cudaTextureDesc desc = {{}};
{settings}  return desc;
}}

__device__ {value} realValue(cudaTextureObject_t volume, float3 p) {{
  const {fetched} t = tex3D<{fetched}>(volume, p.x, p.y, p.z);
{scaling}}}

__global__ void fetchKernel(cudaTextureObject_t volume, float3 p, {value}* out) {{ *out = realValue(volume, p); }}

// The slice: the picture's middle, a pixel to the right, and a pixel down.
const float3 kCenter = {center};
const float3 kXDelta = {x_delta};
const float3 kYDelta = {y_delta};
const int2 kSize = {{{columns}, {rows}}};

__global__ void sliceKernel(cudaTextureObject_t volume, float3 center, float3 xDelta, float3 yDelta, int2 size,
                            {value}* out) {{
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= size.x || y >= size.y) return;
  const float u = x + 0.5f - 0.5f * size.x;
  const float v = y + 0.5f - 0.5f * size.y;
  out[y * size.x + x] = realValue(volume, {{center.x + u * xDelta.x + v * yDelta.x,
                                           center.y + u * xDelta.y + v * yDelta.y,
                                           center.z + u * xDelta.z + v * yDelta.z}});
}}

// `out` is device memory for kSize.x * kSize.y real values, row 0 on top.
void drawSlice(cudaTextureObject_t volume, {value}* out) {{
  const dim3 blocks((kSize.x + 15) / 16, (kSize.y + 15) / 16);
  sliceKernel<<<blocks, dim3(16, 16)>>>(volume, kCenter, kXDelta, kYDelta, kSize, out);
}}

int main(int argc, char** argv) {{
  const size_t count = kExtent.width * kExtent.height * kExtent.depth;
  Texel* texels = static_cast<Texel*>(std::calloc(count, sizeof(Texel)));
  CHECK(texels == nullptr ? cudaErrorMemoryAllocation : cudaSuccess)
  for (const auto& known : kKnown) texels[(known.z * kExtent.height + known.y) * kExtent.width + known.x] = known.texel;
  if (argc > 1) {{
    std::FILE* file = std::fopen(argv[1], "rb");
    if (file == nullptr || std::fread(texels, sizeof(Texel), count, file) != count) {{
      std::fprintf(stderr, "%s does not hold %zu texels of %zu bytes\n", argv[1], count, sizeof(Texel));
      return 2;
    }}
    std::fclose(file);
  }}

  cudaArray_t array;
  CHECK(cudaMalloc3DArray(&array, &kFormat, kExtent))
  cudaMemcpy3DParms copy = {{}};
  copy.srcPtr = make_cudaPitchedPtr(texels, kExtent.width * sizeof(Texel), kExtent.width, kExtent.height);
  copy.dstArray = array;
  copy.extent = kExtent;  // in texels, since one side is an array
  copy.kind = cudaMemcpyHostToDevice;
  CHECK(cudaMemcpy3D(&copy))
  std::free(texels);

  cudaResourceDesc resource = {{}};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  const cudaTextureDesc desc = textureDesc();
  cudaTextureObject_t volume;
  CHECK(cudaCreateTextureObject(&volume, &resource, &desc, nullptr))

  {value}* out;
  CHECK(cudaMalloc(&out, sizeof *out))
  fetchKernel<<<1, 1>>>(volume, kPoint, out);
  CHECK(cudaGetLastError())
  float values[sizeof kExpected / sizeof(float)];
  CHECK(cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost))
  CHECK(cudaFree(out))
  CHECK(cudaDestroyTextureObject(volume))
  CHECK(cudaFreeArray(array))

  int differing = 0;
  for (size_t c = 0; c < sizeof values / sizeof(float); ++c) {{
    const float got = values[c], expected = kExpected[c];
    const bool same = got == expected || std::fabs(got - expected) <= kTolerance || (got != got && expected != expected);
    std::printf("%.9g (voxloupe: %.9g)%s\n", got, expected, same ? "" : " differs");
    differing += !same;
  }}
  return differing > 0;
}}
)";

}  // namespace voxloupe
