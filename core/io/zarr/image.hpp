// What opens as a volume: one array or a pyramid of them, with what their attributes say of place and look.
#pragma once

#include "core/io/zarr/array.hpp"

namespace voxloupe::io::zarr {

/// Along each of an array's axes, the centre of element i lies at i * scale + translation.
struct Placement {
  explicit Placement(std::size_t axes) : scale(axes, 1), translation(axes, 0) {}

  std::vector<double> scale;
  std::vector<double> translation;
};

struct ImageLevel {
  Array array;
  Placement placement{array.shape.size()};
};

struct Image {
  std::vector<ImageLevel> levels;  // the finest first
  std::string roles;               // a letter of "tzyxc" for each axis
  std::vector<std::string> units;  // of each axis
  bool placed = false;             // otherwise the file gives no spacing

  /// Throws Error unless the array has as many axes as the levels before it.
  ImageLevel& add_level(Array array);
  /// How much coarser than the finest a level is along an axis, for a file that does not say.
  double downsampling(const ImageLevel& level, std::size_t axis) const;
};

/// The array at a path. Throws an Error that names it where it is missing or cannot be read.
Array array_at(Hierarchy& hierarchy, const std::string& path);

/// Gives the volume the image's voxels and place.
void take_image(Reading& reading, Image image, const StorePtr& store);

// Each of these reads one kind of image, and gives the volume all that is known of it.

/// The paths of an OME-Zarr image's levels; none where the node is no such image.
std::vector<std::string> ome_level_paths(const Node& group);
/// Where OME-Zarr's attributes are, which depends on its version.
const Json& ome_attributes(const Node& group);
void read_ome_image(Reading& reading, Hierarchy& hierarchy, const Node& group);

/// A Zarr array alone, which xarray's attributes unpack and its coordinate arrays place.
void read_plain_array(Reading& reading, Hierarchy& hierarchy, const Node& node);

/// The paths of the arrays s0, s1 and so on in an N5 group.
std::vector<std::string> n5_level_paths(Hierarchy& hierarchy, const std::string& group);
/// The array at `path`, or the pyramid below it.
void read_n5_image(Reading& reading, Hierarchy& hierarchy, const std::string& path);

}  // namespace voxloupe::io::zarr
