#pragma once

#include "core/io/zarr/array.hpp"

namespace voxloupe::io::zarr {

/// For a codec of Zarr 3 or of numcodecs that works on bytes, or on values whatever their place. `array` needs its type
/// and byte order. Throws Error where the codec is not supported.
Decoder decoder_for(std::string_view name, const Json& configuration, const Array& array);

/// For a whole block of N5, with its header. `array` needs its type and chunk.
Decoder n5_block_decoder(const Json& compression, const Array& array);

}  // namespace voxloupe::io::zarr
