#pragma once

#include "core/scene/requests.hpp"

namespace voxloupe {

/// A stored view that a movie passes through.
struct Keyframe {
  /// What it keeps of one layer.
  struct Look {
    LayerId layer{};
    float opacity = 1;
    ValueRange window;
    TransferFunction transfer;
    double level = 0;

    bool operator==(const Look&) const = default;
  };

  Camera camera;
  SlicePlane plane;             // in the world
  glm::ivec2 volume_size{512};  // the pictures that those two are framed for
  glm::ivec2 slice_size{512};
  glm::dvec3 crop_low{0};
  glm::dvec3 crop_high{1};
  bool show_plane = false;
  bool cut_at_plane = false;
  std::vector<Look> looks;

  bool operator==(const Keyframe&) const = default;
};

}  // namespace voxloupe
