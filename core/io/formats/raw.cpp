#include "core/io/bytes/compression.hpp"
#include "core/io/formats/formats.hpp"
#include "core/io/paths.hpp"
#include "core/io/placement.hpp"
#include "core/io/stored_array.hpp"

namespace voxloupe::io {

void read_raw(Reading& reading) {
  const RawLayout& raw = *reading.options.raw;
  const StoredArray array{raw.type, raw.big_endian, {{'x', raw.dims.x}, {'y', raw.dims.y}, {'z', raw.dims.z}}};
  const StreamPtr stream =
      has_ending(reading.path, ".gz") ? open_maybe_gzipped(reading.path) : std::make_shared<FileStream>(reading.path);
  stream->skip(raw.offset, "the bytes that the offset skips");
  reading.loaded.format = "raw";
  const double spare = stream->place() ? stream->most() - double(array.bytes()) : 0;
  read_array(reading, *stream, array);
  place_on_unit_grid(reading);
  if (size_of(raw.type) > 1) reading.note("The bytes are read as {}-endian.", raw.big_endian ? "big" : "little");
  if (spare > 0)
    reading.warn("The last {:.0f} bytes of the file are not read; check the size, type and offset.", spare);
}

}  // namespace voxloupe::io
