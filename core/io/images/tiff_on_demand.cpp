#include "core/io/images/tiff_on_demand.hpp"

#include "core/io/reorder.hpp"
#include "core/support/cache.hpp"

namespace voxloupe::io {
namespace {

/// The pages as one array. A folder may hold more files than a process may keep open.
class PageReader {
 public:
  explicit PageReader(std::vector<TiffPage> pages) : pages_(std::move(pages)) {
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
        const auto file = files_.get(file_numbers_[index], [&] { return std::make_shared<File>(page.file); });
        file->read(page.stored_at.value_or(0) + offset % page_bytes_, out.first(count));
      });
      offset += count;
      out = out.subspan(count);
    }
  }

 private:
  std::vector<TiffPage> pages_;
  std::size_t page_bytes_ = pages_.front().shape.stacked({}).bytes();
  std::vector<std::size_t> file_numbers_;
  Cache<std::size_t, File> files_{128};
};

}  // namespace

bool read_pages_on_demand(Reading& reading, const std::vector<TiffPage>& pages, const std::vector<Axis>& outer) {
  const TiffPage& first = pages.front();
  const auto is_plain = [&](const TiffPage& page) { return page.stored_at && page.big_endian == first.big_endian; };
  if (!std::ranges::all_of(pages, is_plain)) return false;
  StoredArray array = take_planes_shape(reading, first.shape, outer);
  array.big_endian = first.big_endian;
  const auto reader = std::make_shared<PageReader>(pages);
  return read_on_demand(reading, array,
                        [reader](std::uint64_t at, std::span<std::byte> out) { reader->read(at, out); });
}

}  // namespace voxloupe::io
