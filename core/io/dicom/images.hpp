#pragma once

#include <array>
#include <optional>

#include "core/io/images/planes.hpp"

namespace voxloupe::io::dicom {

/// One frame of one file. Lengths are LPS millimetres.
struct Image {
  std::size_t file = 0;
  int frame = 0;
  std::string instance;  // its UID
  std::string series;    // equal for images that may belong together
  std::string title;     // of the series, for the user
  double series_number = 0;
  PlaneShape shape;
  ValueScale scale;
  bool compressed = false;
  bool inverted = false;
  bool mosaic = false;
  bool has_modality_table = false;

  std::optional<glm::dvec3> position;  // of the first pixel; set only along with the two directions
  glm::dvec3 along_row{1, 0, 0};
  glm::dvec3 along_column{0, 1, 0};
  glm::dvec2 pixel_spacing{0};  // along a row, and along a column; 0 where unknown, as are the next two
  double slice_spacing = 0;
  double thickness = 0;
  std::array<double, 6> time_order{};  // sorts images at one position
};

/// The images of the file that a worker has described.
std::vector<Image> images_of(std::string_view description, std::size_t file);

}  // namespace voxloupe::io::dicom
