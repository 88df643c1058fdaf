#pragma once

#include "core/support/progress.hpp"
#include "core/volume/label_choice.hpp"
#include "core/volume/volume.hpp"

namespace voxloupe {

/// What a surface encloses: some labels, or else the values above or below a level. NaN is outside.
struct Solid {
  double level = 0;
  bool below = false;
  std::optional<LabelChoice> labels;
  bool smooth = false;  // evens out the steps between the labels' voxels
};

/// In world coordinates. Triangles run counter-clockwise as seen from outside.
struct Mesh {
  std::vector<glm::vec3> vertices;
  std::vector<glm::uvec3> triangles;
};

/// By marching cubes, of a volume with one channel and one frame. It is closed at the volume's faces. Each core holds
/// two slices at a time. Throws Error where nothing is inside.
Mesh extract_mesh(const Volume& volume, const Solid& solid, const Progress& progress = {});

}  // namespace voxloupe
