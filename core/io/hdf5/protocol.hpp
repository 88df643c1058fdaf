// libhdf5 takes half as long to load as voxloupe takes to start, and crashes or loops on some damaged files. So it runs
// in processes of its own: voxloupe-hdf5. See workers/channel.hpp, and messages.hpp for how these structs are sent.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/volume/scalar_type.hpp"

namespace voxloupe::io::hdf5 {

/// A number for each axis of a dataset, slowest first.
using Shape = std::vector<std::int64_t>;

struct Attribute {
  std::vector<double> numbers;
  std::vector<std::string> texts;  // for DIMENSION_LIST, the path of each axis's scale
};

using Attributes = std::map<std::string, Attribute>;

/// What a path leads to.
struct Node {
  enum class Kind { Missing, Group, Dataset };

  Kind kind = Kind::Missing;
  Attributes attributes;
  std::vector<std::string> members;
};

struct Filter {
  int id = 0;
  std::vector<unsigned> parameters;
};

/// What a dataset holds at each place.
struct Element {
  ScalarType type = ScalarType::U8;
  bool big_endian = false;
  int scalars = 1;  // more for complex numbers and for array types
  bool complex = false;
  std::string name;  // as LoadedVolume::file_type

  std::size_t bytes() const { return size_of(type) * scalars; }
  bool operator==(const Element&) const = default;
};

/// A dataset of numbers.
struct Array {
  std::string path;
  Shape shape;
  Element element;
  Shape chunk;                     // empty where it has none
  bool raw_chunks = false;         // Task::Chunk serves it, and `decode_chunk` knows its filters
  std::vector<Filter> filters;     // in the order in which they were applied
  std::vector<std::uint8_t> fill;  // the scalar that a missing raw chunk holds
  std::int64_t offset = -1;        // where all its values lie, as they are, in the file that was opened
};

struct ListedArray {
  std::string path;
  Shape shape;
  std::string type;
  Attributes attributes;  // those asked for
};

struct Listing {
  std::vector<ListedArray> arrays;
  std::vector<std::string> failures;  // why objects were left out
};

enum class Task {
  Node,     // a Node
  Array,    // an Array
  List,     // a Listing of the whole file
  Numbers,  // all of a small dataset, as a list of doubles
  Linked,   // the other files that links have led to so far
  /// A 32-bit mask of the filters that were skipped, and the stored bytes of the chunk at `first`; or nothing.
  Chunk,
  /// The elements of a box, which the library has decoded. Those outside the dataset are zero.
  Box,
};

struct Request {
  Task task = Task::Node;
  std::string file;
  std::string path;
  Shape first;
  Shape size;
  std::vector<std::string> attributes;  // for Task::List
};

}  // namespace voxloupe::io::hdf5
