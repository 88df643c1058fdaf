#pragma once

#include <optional>

#include "core/io/dicom/attributes.hpp"
#include "core/io/dicom/value_map.hpp"
#include "core/io/images/planes.hpp"

namespace voxloupe::io::dicom {

/// One frame of one file, or one tile of it. Lengths are LPS millimetres.
struct Image {
  std::size_t file = 0;
  int frame = 0;
  Attributes attributes;
  std::string series;  // equal for images that may belong together
  PlaneShape shape;
  PlaneShape frame_shape;  // larger than `shape` for a tile
  glm::ivec2 corner{0};    // of a tile in its frame
  ValueMap values;         // the rescale, until take_values
  std::vector<std::string_view> warnings;

  std::optional<glm::dvec3> position;  // of the first pixel; set only along with the two directions
  glm::dvec3 along_row{1, 0, 0};
  glm::dvec3 along_column{0, 1, 0};
  glm::dvec2 pixel_spacing{0};  // along a row, and along a column; 0 where unknown, as are the next two
  double slice_spacing = 0;
  double thickness = 0;
  int slice = 0;  // orders the frames of a file that have no positions

  std::vector<double> indices;    // along the dimensions of a multi-frame file, slowest first
  std::optional<double> seconds;  // from the start of a cine loop or a nuclear medicine series

  glm::dvec3 normal() const { return glm::normalize(glm::cross(along_row, along_column)); }
};

/// The images of the file that a worker has described.
std::vector<Image> images_of(std::string description, std::size_t file);

/// Sets the position and the directions, where `attributes` have both.
void read_plane(Image& image, const Attributes& attributes);

bool is_segmentation(const Image& image);

}  // namespace voxloupe::io::dicom
