#include "core/io/formats/formats.hpp"
#include "core/io/images/png_file.hpp"

namespace voxloupe::io {

bool is_png(std::string_view head) { return head.starts_with("\x89PNG\r\n\x1a\n"); }

void read_png(Reading& reading) {
  const PngHeader header = png_header(reading.path);
  read_planes(reading, header.shape, {},
              [&](std::size_t, std::byte* out) { decode_png(reading.path, header.shape, out); });
  reading.loaded.format = "PNG";
  finish_png(reading, header);
}

}  // namespace voxloupe::io
