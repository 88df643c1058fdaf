#pragma once

#include <cstdio>
#include <vector>

#include "voxloupe/live.hpp"

constexpr int kX = 40, kY = 6, kZ = 5;

/// Scalar i holds i % 251. Rows and slices start so many scalars apart, and the gaps hold 255.
template <class T>
std::vector<T> counted(int channels = 1, int row = 0, int slice = 0) {
  if (row == 0) row = kX * channels;
  if (slice == 0) slice = row * kY;
  std::vector<T> scalars(slice * kZ, T(255));
  for (int i = 0; i < kX * channels * kY * kZ; ++i) {
    const int line = i / (kX * channels);
    scalars[line / kY * slice + line % kY * row + i % (kX * channels)] = T(i % 251);
  }
  return scalars;
}

inline void say(const char* name, const voxloupe::live::Result& result) {
  std::printf("%s: %s\n", name, result ? "shown" : result.reason.c_str());
  std::fflush(stdout);
}

void push_device_cases();
/// From a file that is compiled without CUDA.
voxloupe::live::Result show_without_cuda(const char* name, const float* voxels);
