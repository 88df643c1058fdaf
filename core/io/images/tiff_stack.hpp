#pragma once

#include "core/io/images/tiff_file.hpp"

namespace voxloupe::io {

/// Which pages make a volume, and how large its voxels are.
struct TiffStack {
  std::vector<TiffPage> pages;
  std::vector<Axis> axes;             // what the pages run along, fastest first
  PlaneShape shape;                   // of each page, with the roles that the description gives its axes
  std::optional<glm::dvec3> spacing;  // along the axes as they are stored; 0 along one that has none
  std::array<std::string, 3> units;
  glm::dvec3 origin{0};  // the index of the voxel that lies at 0
};

/// Follows the file's description where there is one, and sets the reading's format, scale, series and looks.
TiffStack stack_of(Reading& reading, const TiffFile& file);

/// Gives the volume its geometry and colours, once it has its voxels.
void finish_stack(Reading& reading, const TiffStack& stack, const TiffFile& file);

// The conventions that stack_of knows. All but OME's are given the file's full pages as slices, and change that.

bool is_ome(std::string_view description);
TiffStack ome_stack(Reading& reading, const TiffFile& file);
void follow_imagej(Reading& reading, const TiffFile& file, TiffStack& stack);
void follow_tifffile(Reading& reading, const TiffFile& file, TiffStack& stack);
void follow_metamorph(Reading& reading, TiffStack& stack);

/// For a file with a directory for its first image only, which the others follow straight after.
void add_pages_without_directories(std::vector<TiffPage>& pages, double count);

}  // namespace voxloupe::io
