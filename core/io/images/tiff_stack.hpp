#pragma once

#include "core/io/images/tiff_file.hpp"

namespace voxloupe::io {

/// Which pages make a volume, and how large its voxels are.
struct TiffStack {
  std::vector<TiffPage> pages;
  std::vector<Axis> axes;             // what the pages run along, fastest first
  std::optional<glm::dvec3> spacing;  // 0 along an axis that has none
  std::string unit;
};

/// Follows the ImageJ or OME description where there is one, and sets the reading's format, scale and series.
TiffStack stack_of(Reading& reading, const TiffFile& file);

bool is_ome(std::string_view description);
TiffStack ome_stack(Reading& reading, const TiffFile& file);

/// Gives the volume its geometry, once it has its shape.
void place_stack(Reading& reading, const TiffStack& stack, const TiffFile& file);

}  // namespace voxloupe::io
