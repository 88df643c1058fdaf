#pragma once

#include "core/io/bytes/stream.hpp"
#include "core/io/reader.hpp"

namespace voxloupe::io {

/// What messages call an array's bytes.
constexpr std::string_view kVoxelData = "the voxel data";

struct Axis {
  char role;  // 'x', 'y', 'z', 'c' for channels or 't' for frames
  std::int64_t size;
};

/// An array as a file holds it. Axes that share a role are joined into one.
struct StoredArray {
  ScalarType type = ScalarType::U8;
  bool big_endian = false;
  std::vector<Axis> axes;  // fastest first

  /// The product of the sizes of the axes with this role.
  double extent(char role) const;
  /// The extents along x, y and z, of an array whose size has been checked.
  glm::ivec3 dims() const { return {extent('x'), extent('y'), extent('z')}; }
  /// These two throw Error where an axis is empty or the array is absurdly large.
  std::uint64_t bytes() const;
  void check_size() const { bytes(); }
  /// How many scalars apart neighbours along each axis lie in a Volume's memory.
  std::vector<std::size_t> volume_strides() const;
};

/// Sets the volume's layout and frames, and the type on disk unless that has been set.
void take_shape(Reading& reading, const StoredArray& array);

/// Does take_shape and gives the volume its voxels. Set the volume's scale first: statistics may be taken on the way.
void read_array(Reading& reading, Stream& stream, const StoredArray& array);

/// Says that the fastest axis, of two channels, has the parts of complex numbers.
void mark_as_complex(Reading& reading);

/// Shows three or four channels of bytes as colour, for formats that do not say what their channels are.
void guess_color(Reading& reading);

}  // namespace voxloupe::io
