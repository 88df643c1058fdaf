#pragma once

#include <gtest/gtest.h>

#include <random>

#include "core/engine/render.hpp"
#include "core/engine/slice.hpp"
#include "tests/reference/grid.hpp"

namespace voxloupe {

/// Runs a test on each back end. The CUDA run is skipped only for why_no_gpu_tests.
class Backends : public testing::TestWithParam<BackendChoice> {
 protected:
  void SetUp() override;

  float sample(const Volume& volume, const Sampler& sampler, glm::dvec3 point) const;
  /// Red, green and blue from 0 to 255.
  std::vector<glm::dvec3> picture(const SliceRequest& request) const;
  std::vector<glm::dvec3> picture(const RenderRequest& request) const;

  double uniform(double low, double high) { return std::uniform_real_distribution(low, high)(random); }
  std::vector<glm::dvec3> random_points(glm::dvec3 low, glm::dvec3 high, int count);
  /// Values over all of an integer type's range, or from -100 to 100.
  Volume noise(const VoxelLayout& layout);

  std::unique_ptr<Engine> engine;
  std::mt19937 random{7};
};

/// For tests that mean something only on a GPU.
class Hardware : public Backends {};

Volume make_volume(const VoxelLayout& layout, const std::function<double(glm::ivec3, int channel)>& value);
Volume float_volume(glm::ivec3 dims, const std::function<double(glm::ivec3)>& value);
/// Spacing, rotation, shear and an offset.
Geometry skewed_geometry();

inline AddressModes all_axes(Address mode) { return {mode, mode, mode}; }
inline constexpr std::array kCudaModes{Address::Wrap, Address::Clamp, Address::Mirror, Address::Border};
inline constexpr std::array kTextureTypes{ScalarType::U8,  ScalarType::I8,  ScalarType::U16,
                                          ScalarType::I16, ScalarType::F16, ScalarType::F32};

/// In decibels, over the pixels that are lit in either picture.
double psnr(const std::vector<glm::dvec3>& a, const std::vector<glm::dvec3>& b);
int lit_pixels(const std::vector<glm::dvec3>& picture);
/// The centre of a channel's brightness, as a position in the picture.
glm::dvec2 centroid(const std::vector<glm::dvec3>& picture, int width, int channel = 0);

}  // namespace voxloupe
