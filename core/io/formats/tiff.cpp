#include "core/io/bytes/text.hpp"
#include "core/io/formats/formats.hpp"
#include "core/io/images/tiff_voxels.hpp"

namespace voxloupe::io {

bool is_tiff(std::string_view head) {
  using namespace std::string_view_literals;
  return is_one_of(head.substr(0, 4), {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv});
}

void read_tiff(Reading& reading) {
  if (!is_tiff(File(reading.path).head(4))) fail("it does not start as a TIFF file does");
  const TiffFile file = scan_tiff(reading.path, reading.progress);
  const TiffStack stack = stack_of(reading, file);
  read_stack(reading, stack);
  finish_stack(reading, stack, file);
}

}  // namespace voxloupe::io
