#pragma once

#include <array>
#include <functional>

#include "core/io/stored_array.hpp"

namespace voxloupe::io {

/// One picture of a stack, as it is decoded: channels fastest, row 0 first.
struct PlaneShape {
  std::int64_t width = 0;
  std::int64_t height = 0;
  std::int64_t channels = 1;
  ScalarType type = ScalarType::U8;
  ChannelKind kind = ChannelKind::Components;
  bool grey_alpha = false;
  std::int64_t depth = 1;                         // a TIFF page may be a volume
  std::array<char, 4> roles{'c', 'x', 'y', 'z'};  // of its channels, columns, rows and depth

  /// The array of such planes along `outer`, fastest first.
  StoredArray stacked(const std::vector<Axis>& outer) const;
  std::uint64_t bytes() const { return stacked({}).bytes(); }
  std::string describe() const;
  bool is_as_large_as(const PlaneShape& other) const;
  bool operator==(const PlaneShape&) const = default;
};

/// Does take_shape for the planes along `outer`. Channels that have planes of their own are taken for fluorescence.
StoredArray take_planes_shape(Reading& reading, const PlaneShape& shape, const std::vector<Axis>& outer);

/// Gives the volume the planes along `outer`. `decode` is called on all cores, and fills in the plane of each number.
void read_planes(Reading& reading, const PlaneShape& shape, const std::vector<Axis>& outer,
                 const std::function<void(std::size_t, std::byte*)>& decode);

}  // namespace voxloupe::io
