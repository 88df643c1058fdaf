#include "core/io/images/tiff_entries.hpp"

#include <tiffio.h>

#include <cstring>

namespace voxloupe::io {

TiffEntries::TiffEntries(const Path& path, std::uint64_t directory) : file_(path) {
  const bool big = number_at<std::uint16_t>(2) == TIFF_VERSION_BIG;
  const std::uint64_t word = big ? 8 : 4;
  const auto word_at = [&](std::uint64_t at) {
    return big ? number_at<std::uint64_t>(at) : number_at<std::uint32_t>(at);
  };
  const std::uint64_t count = big ? word_at(directory) : number_at<std::uint16_t>(directory);
  for (std::uint64_t i = 0; i < std::min<std::uint64_t>(count, UINT16_MAX); ++i) {
    const std::uint64_t at = directory + (big ? 8 : 2) + i * (4 + 2 * word);
    Entry entry{number_at<std::uint16_t>(at + 2), word_at(at + 4), at + 4 + word};
    if (entry.type > TIFF_IFD8 || entry.count > file_.size()) continue;
    const std::uint64_t length = entry.count * TIFFDataWidth(TIFFDataType(entry.type));
    if (length > word) entry.position = word_at(entry.position);
    if (entry.position <= file_.size() && length <= file_.size() - entry.position) {
      entries_.emplace(number_at<std::uint16_t>(at), entry);
    }
  }
}

std::optional<TiffEntries::Entry> TiffEntries::find(int tag) const {
  const auto found = entries_.find(tag);
  return found == entries_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::uint64_t> TiffEntries::whole_numbers(int tag) const {
  const std::optional<Entry> entry = find(tag);
  if (!entry || (entry->type != TIFF_SHORT && entry->type != TIFF_LONG && entry->type != TIFF_LONG8)) return {};
  const std::size_t width = TIFFDataWidth(TIFFDataType(entry->type));
  std::vector<std::byte> stored(entry->count * width);
  file_.read(entry->position, stored);
  if (big_endian_) swap_bytes(stored, width);
  std::vector<std::uint64_t> numbers(entry->count);
  for (std::size_t i = 0; i < numbers.size(); ++i) std::memcpy(&numbers[i], &stored[i * width], width);
  return numbers;
}

std::string TiffEntries::bytes(int tag) const {
  const std::optional<Entry> entry = find(tag);
  if (!entry || (entry->type != TIFF_BYTE && entry->type != TIFF_UNDEFINED)) return {};
  return file_.read_text(entry->position, entry->count);
}

}  // namespace voxloupe::io
