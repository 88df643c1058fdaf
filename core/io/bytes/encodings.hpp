#pragma once

#include "core/io/bytes/stream.hpp"
#include "core/volume/scalar_type.hpp"

namespace voxloupe::io {

/// Numbers parted by white space, as scalars in native byte order. Read it in whole scalars.
StreamPtr from_ascii(std::shared_ptr<TextStream> text, ScalarType type);
StreamPtr from_hex(std::shared_ptr<TextStream> text);
/// Padded pieces may follow one another.
StreamPtr from_base64(std::shared_ptr<TextStream> text);

}  // namespace voxloupe::io
