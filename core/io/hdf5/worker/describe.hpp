// What a file's objects are.
#pragma once

#include "core/io/hdf5/worker/files.hpp"

namespace voxloupe::io::hdf5 {

/// Those of `names` that the object has, and that hold text or numbers.
Attributes attributes_named(const Id& object, const std::vector<std::string>& names);
Attributes all_attributes(const Id& object);

/// An element, and the type that has the library give values so. Where it can, that is the type on disk.
struct ElementType {
  Element element;
  Id type;
};

/// Nothing where the type is not one of numbers.
std::optional<ElementType> element_type(const Id& stored);

/// Throws Error where a dataset's values are in files that are missing or not allowed. Call it before the library is
/// asked for the shape, which may open them. Returns the shape of the chunks that hold the values, where it is known.
Shape check_sources(Files& files, const Object& dataset);

/// A dataset that can be read.
struct OpenArray {
  Array array;
  Id dataset;
  Id type;
};

OpenArray open_array(Files& files, const std::string& path);

Listing list_arrays(Files& files, const std::vector<std::string>& attributes);

}  // namespace voxloupe::io::hdf5
