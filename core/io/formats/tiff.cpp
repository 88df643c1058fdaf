#include <algorithm>

#include "core/io/bytes/byte_order.hpp"
#include "core/io/bytes/text.hpp"
#include "core/io/file_source.hpp"
#include "core/io/formats/formats.hpp"
#include "core/io/images/tiff_on_demand.hpp"

namespace voxloupe::io {
namespace {

// Pages that are uncompressed, evenly spaced and in a volume's order can stay in the file.
std::optional<std::uint64_t> even_stride(const TiffStack& stack, const Path& path) {
  const std::vector<TiffPage>& pages = stack.pages;
  std::string order;
  for (const Axis& axis : stack.axes) order += axis.size > 1 ? std::string(1, axis.role) : "";
  const auto is_stored = [&](const TiffPage& page) { return page.stored_at && page.file == path; };
  if (!is_one_of(order, {"", "z", "t", "zt"}) || !std::ranges::all_of(pages, is_stored)) return std::nullopt;
  const std::uint64_t stride = pages.size() > 1 ? *pages[1].stored_at - *pages[0].stored_at : 0;
  for (std::size_t i = 0; i < pages.size(); ++i) {
    if (*pages[i].stored_at != *pages[0].stored_at + i * stride) return std::nullopt;
  }
  return stride;
}

}  // namespace

bool is_tiff(std::string_view head) {
  using namespace std::string_view_literals;
  return is_one_of(head.substr(0, 4), {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv});
}

void read_tiff(Reading& reading) {
  const auto opened = std::make_shared<const File>(reading.path);
  if (!is_tiff(opened->head(4))) fail("it does not start as a TIFF file does");
  const TiffFile file = scan_tiff(reading.path, reading.progress);
  const TiffStack stack = stack_of(reading, file);
  const PlaneShape& shape = stack.pages[0].shape;
  for (std::size_t i = 0; i < stack.pages.size(); ++i) {
    if (stack.pages[i].shape == shape) continue;
    fail("page {} is {}, but the first is {}", i + 1, stack.pages[i].shape.describe(), shape.describe());
  }

  Volume& volume = reading.volume();
  if (const std::optional<std::uint64_t> stride = even_stride(stack, reading.path)) {
    take_planes_shape(reading, shape, stack.axes);
    volume.source = std::make_shared<FileSource>(FilePlace{opened, *stack.pages[0].stored_at}, volume.layout, *stride,
                                                 stack.pages[0].big_endian);
  } else if (!read_pages_on_demand(reading, stack.pages, stack.axes)) {
    read_planes(reading, shape, stack.axes, [&](std::size_t i, std::byte* out) {
      const TiffPage& page = stack.pages[i];
      if (page.directory != 0) return decode_tiff_page(page, out);
      const std::span<std::byte> pixels(out, shape.stacked({}).bytes());
      opened->read(*page.stored_at, pixels);
      if (page.big_endian) swap_bytes(pixels, size_of(shape.type));
    });
  }
  place_stack(reading, stack, file);
}

}  // namespace voxloupe::io
