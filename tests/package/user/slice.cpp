// Slices a ramp at a slant, where linear filtering must give the ramp's own values.

#include <cmath>
#include <iostream>
#include <voxloupe/voxloupe.hpp>

namespace {

constexpr int kEdge = 8;
constexpr int kWidth = 6;
constexpr int kHeight = 4;

/// At a point in texel coordinates.
float ramp(float x, float y, float z) { return (x - 0.5F) + 10 * (y - 0.5F) + 100 * (z - 0.5F); }

int wrong_pixels(const voxloupe::Device& device) {
  std::vector<float> voxels(std::size_t{kEdge} * kEdge * kEdge);
  for (int i = 0; i < std::ssize(voxels); ++i) {
    const int x = i % kEdge, y = i / kEdge % kEdge, z = i / kEdge / kEdge;
    voxels[i] = ramp(x + 0.5F, y + 0.5F, z + 0.5F);
  }
  const voxloupe::Texture3D texture(device, {kEdge, kEdge, kEdge}, voxloupe::ScalarType::F32, 1, voxels.data());
  const std::vector<float> pixels = texture.slice({}, {4, 4, 4}, {1, 0, 0.5F}, {0, 0.5F, 0}, kWidth, kHeight);

  int wrong = 0;
  for (int y = 0; y < kHeight; ++y) {
    for (int x = 0; x < kWidth; ++x) {
      const float right = x + 0.5F - kWidth / 2.0F, down = y + 0.5F - kHeight / 2.0F;
      wrong += !(std::abs(pixels.at(y * kWidth + x) - ramp(4 + right, 4 + down / 2, 4 + right / 2)) < 1e-3);
    }
  }
  return wrong;
}

bool failure_is_caught(const voxloupe::Device& device) {
  try {
    const voxloupe::Texture3D none(device, {0, 0, 0}, voxloupe::ScalarType::U8, 1, nullptr);
  } catch (const voxloupe::Error&) {
    return true;
  }
  return false;
}

}  // namespace

int main() {
  const voxloupe::Device device;
  const int wrong = wrong_pixels(device);
  const bool caught = failure_is_caught(device);
  std::cout << wrong << " wrong pixels, and the failure was " << (caught ? "caught" : "not caught") << ", on "
            << device.name() << '\n';
  return wrong == 0 && caught ? 0 : 1;
}
