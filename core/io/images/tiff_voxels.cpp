#include "core/io/images/tiff_voxels.hpp"

#include <algorithm>

#include "core/io/file_source.hpp"
#include "core/io/reorder.hpp"
#include "core/support/cache.hpp"

namespace voxloupe::io {
namespace {

/// The pages as one array. A folder may hold more files than a process may keep open.
class PageReader {
 public:
  explicit PageReader(const TiffStack& stack) : pages_(stack.pages), page_bytes_(stack.shape.bytes()) {
    for (std::size_t i = 0; i < pages_.size(); ++i) {
      file_numbers_.push_back(i > 0 && pages_[i].file == pages_[i - 1].file ? file_numbers_.back() : i);
    }
  }

  void read(std::uint64_t offset, std::span<std::byte> out) {
    while (!out.empty()) {
      const std::size_t index = offset / page_bytes_;
      const TiffPage& page = pages_[index];
      const std::size_t count = std::min(out.size(), page_bytes_ - offset % page_bytes_);
      naming(page.file, [&] {
        if (page.is_missing()) return void(std::ranges::fill(out.first(count), std::byte{0}));
        const auto file = files_.get(file_numbers_[index], [&] { return std::make_shared<File>(page.file); });
        file->read(page.stored_at.value_or(0) + offset % page_bytes_, out.first(count));
      });
      offset += count;
      out = out.subspan(count);
    }
  }

 private:
  std::vector<TiffPage> pages_;
  std::size_t page_bytes_;
  std::vector<std::size_t> file_numbers_;
  Cache<std::size_t, File> files_{128};
};

bool lies_as_it_is_read(const TiffPage& page) { return page.stored_at && page.orientation == 1; }

// Slices that are uncompressed, evenly spaced and in a volume's order can stay in the file.
std::optional<std::uint64_t> even_stride(const TiffStack& stack, const StoredArray& array) {
  const std::vector<TiffPage>& pages = stack.pages;
  const auto is_stored = [&](const TiffPage& page) { return lies_as_it_is_read(page) && page.file == pages[0].file; };
  if (!is_in_order(array) || stack.shape.roles != PlaneShape().roles || !std::ranges::all_of(pages, is_stored))
    return {};
  if (pages.size() == 1) return array.bytes() / stack.shape.depth;
  if (stack.shape.depth > 1 || std::ranges::any_of(stack.axes, [](const Axis& axis) {
        return axis.size > 1 && axis.role != 'z' && axis.role != 't';
      }))
    return {};
  const std::uint64_t stride = *pages[1].stored_at - *pages[0].stored_at;
  for (std::size_t i = 0; i < pages.size(); ++i) {
    if (*pages[i].stored_at != *pages[0].stored_at + i * stride) return std::nullopt;
  }
  return stride;
}

bool read_pages_on_demand(Reading& reading, const TiffStack& stack, StoredArray array) {
  array.big_endian = std::ranges::find_if_not(stack.pages, &TiffPage::is_missing)->big_endian;
  const auto is_plain = [&](const TiffPage& page) {
    return page.is_missing() || (lies_as_it_is_read(page) && page.big_endian == array.big_endian);
  };
  if (!std::ranges::all_of(stack.pages, is_plain)) return false;
  const auto reader = std::make_shared<PageReader>(stack);
  return read_on_demand(reading, array,
                        [reader](std::uint64_t at, std::span<std::byte> out) { reader->read(at, out); });
}

}  // namespace

void read_stack(Reading& reading, const TiffStack& stack) {
  const StoredArray array = take_planes_shape(reading, stack.shape, stack.axes);
  if (const std::optional<std::uint64_t> stride = even_stride(stack, array)) {
    const TiffPage& first = stack.pages[0];
    reading.volume().source =
        std::make_shared<FileSource>(FilePlace{std::make_shared<File>(first.file), *first.stored_at},
                                     reading.volume().layout, *stride, first.big_endian);
  } else if (!read_pages_on_demand(reading, stack, array)) {
    read_planes(reading, stack.shape, stack.axes, [&](std::size_t i, std::byte* out) {
      const TiffPage& page = stack.pages[i];
      if (page.is_missing()) {
        std::fill_n(out, stack.shape.bytes(), std::byte{0});
      } else {
        naming_part(reading, page.file, [&] { decode_tiff_page(page, out); });
      }
    });
  }
}

}  // namespace voxloupe::io
