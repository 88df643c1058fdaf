// Pushes 256^3 floats from the GPU for tests/bench/history.py, and prints each call's milliseconds.
//
//   bench_history SECONDS CALLS_A_SECOND

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <voxloupe/live.hpp>

constexpr int kSize = 256;

// A ball of winding sheets.
__global__ void gyroid(float* field, float phase) {
  const float x = threadIdx.x / 127.5F - 1, y = blockIdx.x / 127.5F - 1, z = blockIdx.y / 127.5F - 1;
  const float waves =
      sinf(9 * x + phase) * cosf(9 * y) + sinf(9 * y + phase) * cosf(9 * z) + sinf(9 * z + phase) * cosf(9 * x);
  field[(blockIdx.y * kSize + blockIdx.x) * kSize + threadIdx.x] =
      expf(-4 * waves * waves) * __saturatef(8 * (0.9F - x * x - y * y - z * z));
}

int main(int argc, char** argv) {
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;
  float* field = nullptr;
  if (argc != 3 || cudaMalloc(&field, sizeof(float) * kSize * kSize * kSize) != cudaSuccess) return 2;
  const double rate = std::atof(argv[2]);
  const Clock::time_point start = Clock::now();
  voxloupe::live::Options options;
  for (int step = 0; Clock::now() < start + Seconds(std::atof(argv[1])); ++step) {
    gyroid<<<dim3(kSize, kSize), kSize>>>(field, 0.01F * step);
    cudaDeviceSynchronize();
    options.step = step;
    const Clock::time_point before = Clock::now();
    if (const auto shown = voxloupe::live::show("phi", field, {kSize, kSize, kSize}, options); !shown) {
      std::fprintf(stderr, "%s\n", shown.reason.c_str());
      return 1;
    }
    std::printf("%.4f\n", 1000 * Seconds(Clock::now() - before).count());
    if (rate > 0) std::this_thread::sleep_until(start + Seconds((step + 1) / rate));
  }
}
