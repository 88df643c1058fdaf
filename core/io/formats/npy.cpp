#include "core/io/formats/npy.hpp"

#include <algorithm>

#include "core/io/axes.hpp"
#include "core/io/bytes/compression.hpp"
#include "core/io/bytes/text.hpp"
#include "core/io/formats/formats.hpp"
#include "core/io/numpy_types.hpp"
#include "core/io/placement.hpp"
#include "core/io/stored_array.hpp"
#include "core/support/letters.hpp"

namespace voxloupe::io {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

std::string read_header(Stream& stream) {
  const auto start = stream.read_value<std::array<char, 8>>("the header");
  if (!is_npy({start.data(), start.size()})) fail("it is not a NumPy array file");
  if (start[6] < 1 || start[6] > 3) fail("version {} of the .npy format is not known", int(start[6]));
  const std::size_t length =
      start[6] == 1 ? stream.read_value<std::uint16_t>("the header") : stream.read_value<std::uint32_t>("the header");
  if (length > 1 << 20) fail("the header claims to be {} bytes long", length);
  std::string header = stream.read_text(length, "the header");
  std::erase_if(header, [](char c) { return kSpace.find(c) != std::string_view::npos; });
  std::ranges::replace(header, '"', '\'');
  return header;
}

// The header is a Python dictionary. Returns what follows a key, up to the first of `ends` after its first character.
std::string_view value_of(std::string_view header, std::string_view key, std::string_view ends) {
  const std::string label = fmt::format("'{}':", key);
  const std::size_t at = header.find(label);
  if (at == std::string_view::npos) fail("the header has no \"{}\"", key);
  const std::string_view rest = header.substr(at + label.size());
  return rest.substr(0, rest.find_first_of(ends, 1));
}

std::string_view descr_in(std::string_view header) { return trim(value_of(header, "descr", "'"), "'"); }

std::vector<std::int64_t> shape_in(std::string_view header) {
  std::vector<std::int64_t> shape;
  for (const std::string_view size : split(value_of(header, "shape", ")"), "(,L")) {  // Python 2 wrote "3L"
    shape.push_back(integer(size, "the array's shape"));
  }
  return shape;
}

}  // namespace

bool is_npy(std::string_view head) { return head.starts_with(kMagic); }

void read_npy(Reading& reading) { read_npy_from(reading, *open_maybe_gzipped(reading.path)); }

std::optional<Dataset> npy_dataset(std::string name, Stream& stream) {
  const std::string header = read_header(stream);
  const std::vector<std::int64_t> shape = shape_in(header);
  const std::optional<DataType> type = dtype_from_string(descr_in(header));
  if (!type || shape.empty() || std::ranges::count(shape, 0) != 0) return std::nullopt;
  return array_dataset(std::move(name), shape, type->name);
}

void read_npy_from(Reading& reading, Stream& stream) {
  const std::string header = read_header(stream);
  const std::string_view descr = descr_in(header);
  const std::optional<DataType> type = dtype_from_string(descr);
  if (!type) refuse_dtype(descr, descr.starts_with('['));
  StoredArray array{type->scalar, descr.starts_with('>')};
  if (type->complex) array.axes.push_back({'c', 2});

  const std::vector<std::int64_t> shape = shape_in(header);
  const std::string roles = axis_roles(reading, shape, {}, true);
  const std::string order = lower_case(value_of(header, "fortran_order", ",}"));
  if (!is_one_of(order, {"true", "false"})) fail("fortran_order should be True or False, but is {}", quote(order));
  for (std::size_t i = 0; i < shape.size(); ++i) {
    const std::size_t axis = order == "true" ? i : shape.size() - 1 - i;
    array.axes.push_back({roles[axis], shape[axis]});
  }

  reading.loaded.format = "NumPy";
  reading.loaded.file_type = type->name;
  read_array(reading, stream, array);
  if (type->complex) mark_as_complex(reading);
  guess_color(reading);
  place_on_unit_grid(reading);
}

}  // namespace voxloupe::io
