#include "core/io/images/imagej_looks.hpp"

#include <cstring>

#include "core/io/images/tiff_entries.hpp"
#include "core/io/looks.hpp"
#include "core/support/letters.hpp"

namespace voxloupe::io {
namespace {

/// ImageJ's private tags hold a row of items, whose first lists the types and counts of the others.
class ImageJItems {
 public:
  explicit ImageJItems(const TiffPage& first) : big_endian_(first.big_endian) {
    constexpr int kLengthsTag = 50838;
    constexpr int kItemsTag = 50839;
    const TiffEntries entries(first.file, first.directory);
    bytes_ = entries.bytes(kItemsTag);
    std::string_view rest = bytes_;
    for (const std::uint64_t length : entries.whole_numbers(kLengthsTag)) {
      if (length > rest.size()) break;
      items_.push_back(rest.substr(0, length));
      rest.remove_prefix(length);
    }
  }
  ImageJItems(const ImageJItems&) = delete;

  std::span<const std::string_view> of_type(std::string_view type) const {
    if (items_.empty() || items_[0].size() < 4 || word(0) != "IJIJ") return {};
    std::span<const std::string_view> rest = std::span(items_).subspan(1);
    for (std::size_t i = 1; i + 1 < items_[0].size() / 4; i += 2) {
      const std::size_t count = std::min<std::size_t>(element<std::uint32_t>(items_[0], i + 1), rest.size());
      if (word(i) == type) return rest.first(count);
      rest = rest.subspan(count);
    }
    return {};
  }

  template <class T>
  T element(std::string_view item, std::size_t index) const {
    T value;
    std::memcpy(&value, &item[index * sizeof value], sizeof value);
    return big_endian_ ? swapped(value) : value;
  }

  /// Of UTF-16 text.
  std::string first_line(std::string_view item) const {
    std::string line;
    for (std::size_t i = 0; i < item.size() / 2; ++i) {
      char32_t letter = element<char16_t>(item, i);
      if (letter == '\n') break;
      if (letter >> 10 == 0xd800 >> 10 && i + 1 < item.size() / 2) {
        letter = 0x10000 + ((letter & 0x3ff) << 10 | (element<char16_t>(item, ++i) & 0x3ff));
      }
      line += utf8_of(letter);
    }
    return line;
  }

 private:
  std::string word(std::size_t index) const {
    std::string letters(items_[0].substr(4 * index, 4));
    if (!big_endian_) std::ranges::reverse(letters);
    return letters;
  }

  bool big_endian_;
  std::string bytes_;
  std::vector<std::string_view> items_;
};

// A label belongs to one image, and names its channel where all the channel's images have the same.
void take_labels_as_names(const ImageJItems& items, const std::vector<Axis>& axes, std::vector<ChannelLook>& looks) {
  const std::span<const std::string_view> labels = items.of_type("labl");
  const std::size_t images = StoredArray{.axes = axes}.bytes();
  if (looks.size() == 1 || labels.size() < looks.size()) return;
  std::size_t run = 1;
  for (std::size_t i = 0; labels.size() >= images && axes[i].role != 'c'; ++i) run *= axes[i].size;
  std::vector<std::optional<std::string>> names(looks.size());
  for (std::size_t i = 0; i < std::min(labels.size(), images); ++i) {
    const std::string label = items.first_line(labels[i]);
    std::optional<std::string>& name = names[i / run % looks.size()];
    if (!label.empty()) name = !name || name == label ? label : "";
  }
  for (std::size_t i = 0; i < looks.size(); ++i) looks[i].name = names[i].value_or("");
}

// A table is 256 reds, 256 greens and 256 blues. One such as Fire has no single colour.
std::optional<glm::vec3> lut_color(std::string_view table) {
  Palette palette(table.size() == 768 ? 256 : 0);
  for (std::size_t i = 0; i < palette.size(); ++i) palette[i] = {table[i], table[256 + i], table[512 + i]};
  return ramp_color(palette);
}

}  // namespace

std::vector<ChannelLook> imagej_looks(const TiffFile& file, const Fields& description, const std::vector<Axis>& axes,
                                      const ValueScale& scale) {
  const auto window = [&](double low, double high) {
    return window_between(scale.real(scale.slope > 0 ? low : high), scale.real(scale.slope > 0 ? high : low));
  };
  std::vector<ChannelLook> looks(std::size_t(StoredArray{.axes = axes}.extent('c')));
  const ImageJItems items(file.pages[0]);
  take_labels_as_names(items, axes, looks);
  const std::span<const std::string_view> tables = items.of_type("luts");
  const std::span<const std::string_view> ranges = items.of_type("rang");
  for (std::size_t i = 0; i < looks.size(); ++i) {
    if (i < tables.size()) looks[i].color = lut_color(tables[i]);
    if (!ranges.empty() && 2 * i + 1 < ranges[0].size() / sizeof(double)) {
      looks[i].window = window(items.element<double>(ranges[0], 2 * i), items.element<double>(ranges[0], 2 * i + 1));
    }
  }
  if (looks.size() == 1 && !looks[0].window)
    looks[0].window = window(description.real_or_nan("min"), description.real_or_nan("max"));
  return looks;
}

}  // namespace voxloupe::io
