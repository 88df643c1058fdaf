// How an array's values are laid out in its store. All lists of axes run from the slowest to the fastest.
#pragma once

#include "core/io/chunks/chunked_array.hpp"
#include "core/io/chunks/codecs.hpp"
#include "core/io/numpy_types.hpp"
#include "core/io/zarr/hierarchy.hpp"

namespace voxloupe::io::zarr {

using Shape = std::vector<std::int64_t>;
/// The array's axes in the order in which they are stored.
using AxisOrder = std::vector<std::size_t>;

/// One step of decoding a chunk. The result lies in `in` or at the start of `room`.
using Decoder = std::function<ByteView(ByteView in, std::span<std::byte> room)>;

/// A file, or a part of one, that holds many chunks and an index of them.
struct Sharding {
  Shape shape;  // of the shard
  Shape inner;  // of what it holds: chunks, or further shards
  AxisOrder order;
  bool index_at_start = false;
  bool index_big_endian = false;
  bool index_has_checksum = false;
};

struct Array {
  std::string path;
  Shape shape;
  DataType type;
  bool big_endian = false;
  Bytes fill;  // one element, in the array's byte order

  Shape chunk;  // what is decoded at once
  AxisOrder order;
  std::vector<Decoder> decoders;
  std::vector<Sharding> shardings;  // the outermost first

  // A chunk's key is the prefix and its indices, with the separator between them.
  std::string key_prefix;
  std::string key_separator = "/";
  bool key_reversed = false;
};

/// Throws Error where the values are no numbers.
DataType data_type_of(const Node& node);
Shape shape_of(const Node& node);
std::vector<std::string> axis_names_of(const Node& node);
/// Throws Error where the metadata are damaged, or ask for what is not supported.
Array parse_array(const Node& node);

/// `roles` has a letter of "tzyxc" for each axis.
ChunkedArray open_array(Array array, std::string_view roles, StorePtr store);

}  // namespace voxloupe::io::zarr
