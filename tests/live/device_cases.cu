#include <cuda_fp16.h>

#include "tests/live/cases.hpp"

namespace {

namespace live = voxloupe::live;
constexpr int kCount = kX * kY * kZ;

template <class T>
T* on_device(const std::vector<T>& scalars) {
  T* device = nullptr;
  cudaMalloc(&device, scalars.size() * sizeof(T));
  cudaMemcpy(device, scalars.data(), scalars.size() * sizeof(T), cudaMemcpyDefault);
  cudaDeviceSynchronize();
  return device;
}

template <class T>
void push_array(const char* name, int channels, cudaChannelFormatDesc format) {
  std::vector<T> scalars = counted<T>(channels);
  cudaMemcpy3DParms copy{};
  copy.extent = {kX, kY, kZ};
  copy.srcPtr = {scalars.data(), kX * channels * sizeof(T), kX, kY};
  copy.kind = cudaMemcpyDefault;
  cudaMalloc3DArray(&copy.dstArray, &format, copy.extent);
  cudaMemcpy3D(&copy);
  say(name, live::show(name, copy.dstArray));
}

void push_pitched(const char* name, int row, int slice) {
  const live::Options options{nullptr, row * sizeof(float), slice * sizeof(float)};
  say(name, live::show(name, on_device(counted<float>(1, row, slice)), {kX, kY, kZ}, options));
}

/// Takes a tenth of a second, so that a copy which does not wait for it finds nothing.
__global__ void count_late(float* voxels) {
  for (const long long start = clock64(); clock64() - start < 200'000'000;) {
  }
  for (int i = 0; i < kCount; ++i) voxels[i] = float(i % 251);
}

/// The voxels are wiped as soon as the call has returned.
void push_after_kernel(const char* name, float* voxels, cudaStream_t stream) {
  cudaMemset(voxels, 0, kCount * sizeof(float));
  cudaDeviceSynchronize();
  count_late<<<1, 1, 0, stream>>>(voxels);
  say(name, live::show(name, voxels, {kX, kY, kZ}, {stream}));
  cudaMemset(voxels, 0, kCount * sizeof(float));
}

}  // namespace

void push_device_cases() {
  say("f32", live::show("f32", on_device(counted<float>()), {kX, kY, kZ}));
  say("f16", live::show("f16", on_device(counted<__half>()), {kX, kY, kZ}));
  say("f64", live::show("f64", on_device(counted<double>()), {kX, kY, kZ}));
  say("f32x3", live::show("f32x3", reinterpret_cast<float3*>(on_device(counted<float>(3))), {kX, kY, kZ}));
  say("f16x2", live::show("f16x2", reinterpret_cast<__half2*>(on_device(counted<__half>(2))), {kX, kY, kZ}));
  say("host", live::show("host", counted<float>().data(), {kX, kY, kZ}));
  push_pitched("pitched", 128, 128 * 8);
  push_pitched("odd-pitch", 44, 300);
  push_array<float>("array", 1, cudaCreateChannelDesc<float>());
  push_array<short>("array-i16x2", 2, cudaCreateChannelDesc<short2>());
  push_array<unsigned char>("array-u8x4", 4, cudaCreateChannelDesc<uchar4>());

  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  float *pooled = nullptr, *managed = nullptr, *pinned = nullptr;
  cudaMallocAsync(&pooled, kCount * sizeof(float), stream);
  cudaStreamSynchronize(stream);
  cudaMallocManaged(&managed, kCount * sizeof(float));
  cudaMallocHost(&pinned, kCount * sizeof(float));
  push_after_kernel("pooled", pooled, stream);
  push_after_kernel("managed", managed, stream);
  push_after_kernel("pinned", pinned, stream);

  say("without CUDA", show_without_cuda("without CUDA", on_device(counted<float>())));
  cudaGraph_t graph = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  say("captured", live::show("captured", pooled, {kX, kY, kZ}, {stream}));
  cudaStreamEndCapture(stream, &graph);
  std::printf("last error: %s\n", cudaGetErrorName(cudaGetLastError()));

  cudaDeviceReset();
  say("after-reset", live::show("after-reset", on_device(counted<float>()), {kX, kY, kZ}));
}
