#pragma once

#include <random>
#include <string>

#include "core/scene/requests.hpp"

namespace voxloupe {

/// Seeded scenes of the kinds that catch out skipping, long steps and shared normals: sheets, specks, noise, NaN and
/// infinity, under spikes and jumps of opacity.
class RandomScene {
 public:
  explicit RandomScene(int seed) : random_(seed) {}

  /// One layer of one channel.
  RenderRequest single(RenderMode mode, Filter filter);
  /// Images, labels and channels on several grids, each with its own mode, and at times cropped, cut or with the plane.
  RenderRequest mixed(int layer_count);

 private:
  double uniform(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }
  int pick(int count) { return int(random_() % count); }
  bool one_in(int count) { return pick(count) == 0; }

  RenderRequest view_of(std::vector<Layer> layers, Filter filter);
  Volume image(glm::ivec3 dims, int channels);
  Volume label_map(glm::ivec3 dims);
  Layer image_layer(const Volume& volume);
  TransferFunction transfer(ValueRange range);

  std::mt19937 random_;
};

/// A line about a scene, for the message of a failed test.
std::string describe(const RenderRequest& request);

}  // namespace voxloupe
