// HDF5 datasets as chunked arrays.
#pragma once

#include "core/io/chunks/converted.hpp"
#include "core/io/hdf5/container.hpp"

namespace voxloupe::io::hdf5 {

/// `roles` has a letter for each axis, slowest first. The scalars of an element become a first axis of channels.
/// A dataset that has no chunks is cut into some.
ChunkedArray chunked(const ContainerPtr& container, const Array& array, std::string_view roles);

/// The path of the z, y, x dataset for a channel of a frame; empty where the file says that there is none.
using PathOfView = std::function<std::string(std::int64_t channel, std::int64_t frame)>;

/// Joins datasets that are like `model`, and opens each when it is first read. Only the first `shape` of each counts,
/// where they are `padded`.
ChunkedArray stacked(const ContainerPtr& container, const Array& model, const Shape& shape, bool padded,
                     std::int64_t channels, std::int64_t frames, PathOfView path_of);

/// Gives the volume the voxels of one dataset, its type and its kind of channels. Set the volume's scale first.
/// `is_unsigned` takes the bits of signed integers as unsigned ones.
void take_array(Reading& reading, const ContainerPtr& container, const Array& array, std::string_view roles,
                const RowChange& change = {}, bool is_unsigned = false);

}  // namespace voxloupe::io::hdf5
