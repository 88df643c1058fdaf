// Which of an array's axes are x, y, z, channels and frames.
#pragma once

#include "core/io/reader.hpp"

namespace voxloupe::io {

/// A letter of "tzyxc" for each axis. `shape`, `names` and the result all run from the slowest axis to the fastest.
/// LoadOptions::axes wins; then the file's names, such as "x" or "time", where it has one for each axis; and then the
/// rule for .npy files. Axes whose names are not known take the roles that are left, and what is assumed is noted.
/// With `channels_last`, five unnamed axes are tzyxc whatever their lengths.
std::string axis_roles(Reading& reading, const std::vector<std::int64_t>& shape,
                       const std::vector<std::string>& names = {}, bool channels_last = false);

/// What the user has said of `count` axes, in lower case. Throws Error where it cannot be that.
std::string given_roles(std::string_view axes, std::size_t count);

}  // namespace voxloupe::io
