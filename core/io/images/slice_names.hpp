// What the numbers in the names of a folder's pictures count.
#pragma once

#include "core/io/stored_array.hpp"

namespace voxloupe::io {

/// The same for names that differ only in their numbers.
std::string name_pattern(const Path& file);

struct FileGrid {
  std::vector<Axis> axes;   // fastest first
  std::vector<Path> files;  // one for each place along them; empty where it is missing
  bool named = false;       // the names say what an axis is
};

/// Lays out files of one pattern, which are in natural order. Numbers that no word explains count slices, unless
/// `have_slices`: each file has its own.
FileGrid grid_of(Reading& reading, const std::vector<Path>& files, bool have_slices);

}  // namespace voxloupe::io
