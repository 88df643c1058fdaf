// What .npy files and the entries of .npz archives share.
#pragma once

#include "core/io/bytes/stream.hpp"
#include "core/io/reader.hpp"

namespace voxloupe::io {

void read_npy_from(Reading& reading, Stream& stream);

/// Reads the header. Nothing where it describes no numbers, or only one.
std::optional<Dataset> npy_dataset(std::string name, Stream& stream);

}  // namespace voxloupe::io
