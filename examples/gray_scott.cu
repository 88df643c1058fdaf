// Gray-Scott reaction-diffusion in 3D, watched as it runs.
//
//   nvcc -O2 -std=c++17 -arch=native -Iinclude examples/gray_scott.cu -o gray_scott
//   voxloupe --listen & ./gray_scott [UPDATES] [--unstable]
//
// With --unstable, u spreads too fast for the time step in one small region, from step 600 on. Press N in the window.

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <utility>
#include <voxloupe/live.hpp>

constexpr int kSize = 192;
constexpr int kStepsPerUpdate = 20;
constexpr float kSpreadU = 0.14F, kSpreadV = 0.07F, kFeed = 0.046F, kKill = 0.063F;
constexpr int kUnstableFrom = 600;
constexpr float kUnstableSpread = 0.21F;  // the explicit scheme holds up to 1/6

__device__ int index_of(int x, int y, int z) {
  return ((z + kSize) % kSize * kSize + (y + kSize) % kSize) * kSize + (x + kSize) % kSize;
}

__device__ float laplacian(const float* f, int x, int y, int z) {
  return f[index_of(x - 1, y, z)] + f[index_of(x + 1, y, z)] + f[index_of(x, y - 1, z)] + f[index_of(x, y + 1, z)] +
         f[index_of(x, y, z - 1)] + f[index_of(x, y, z + 1)] - 6 * f[index_of(x, y, z)];
}

// A lumpy ball of v, in a box of u.
__global__ void seed(float* u, float* v) {
  const int x = threadIdx.x, y = blockIdx.x, z = blockIdx.y, i = index_of(x, y, z);
  const float a = x - kSize / 2, b = y - kSize / 2, c = z - kSize / 2;
  const bool inside = norm3df(a, b, c) < 12 + 3 * sinf(0.5F * a + 1) * sinf(0.4F * b + 2) * sinf(0.3F * c + 1);
  u[i] = inside ? 0.5F : 1;
  v[i] = inside ? 0.25F : 0;
}

__global__ void react(const float* u, const float* v, float* next_u, float* next_v, bool unstable) {
  const int x = threadIdx.x, y = blockIdx.x, z = blockIdx.y, i = index_of(x, y, z);
  const float eaten = u[i] * v[i] * v[i];
  const float spread_u = unstable && norm3df(x - 110, y - 90, z - 100) < 6 ? kUnstableSpread : kSpreadU;
  next_u[i] = u[i] + spread_u * laplacian(u, x, y, z) - eaten + kFeed * (1 - u[i]);
  next_v[i] = v[i] + kSpreadV * laplacian(v, x, y, z) + eaten - (kFeed + kKill) * v[i];
}

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA failed: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

int main(int argc, char** argv) {
  int updates = 1000;
  bool unstable = false;
  for (int i = 1; i < argc; ++i) {
    if (std::strcmp(argv[i], "--unstable") == 0) {
      unstable = true;
    } else if (updates = std::atoi(argv[i]); updates < 1) {
      std::fprintf(stderr, "usage: %s [UPDATES] [--unstable]\n", argv[0]);
      return 2;
    }
  }

  float *u, *v, *next_u, *next_v;
  for (float** field : {&u, &v, &next_u, &next_v}) check(cudaMalloc(field, sizeof(float) * kSize * kSize * kSize));
  const dim3 rows(kSize, kSize);
  seed<<<rows, kSize>>>(u, v);

  for (int step = 0; step < updates * kStepsPerUpdate;) {
    for (const int end = step + kStepsPerUpdate; step < end; ++step) {
      react<<<rows, kSize>>>(u, v, next_u, next_v, unstable && step >= kUnstableFrom);
      std::swap(u, next_u);
      std::swap(v, next_v);
    }
    check(cudaGetLastError());

    voxloupe::live::Options options;
    options.step = step;
    options.pausable = true;
    const auto shown = voxloupe::live::show("v", v, {kSize, kSize, kSize}, options);
    if (!shown) {
      std::fprintf(stderr, "%s\n", shown.reason.c_str());
      return 1;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(15));  // or it would be over before you had looked
  }
}
