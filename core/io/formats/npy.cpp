#include "core/io/formats/npy.hpp"

#include <algorithm>

#include "core/io/axes.hpp"
#include "core/io/bytes/compression.hpp"
#include "core/io/bytes/text.hpp"
#include "core/io/formats/formats.hpp"
#include "core/io/placement.hpp"
#include "core/io/stored_array.hpp"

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
  std::string header(length, '\0');
  stream.read(std::as_writable_bytes(std::span(header)), "the header");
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

struct NpyScalar {
  ScalarType type;
  std::string name;
};

std::optional<NpyScalar> npy_scalar(std::string_view descr) {
  const std::string_view code = trim(descr, "'<>|=");
  if (code == "b1" || code == "?") return NpyScalar{ScalarType::U8, "b8"};
  if (code == "c8") return NpyScalar{ScalarType::F32, "c64"};
  if (code == "c16") return NpyScalar{ScalarType::F64, "c128"};
  const std::int64_t width = code.size() == 2 ? code[1] - '0' : 0;
  const auto type = from_name<ScalarType>(fmt::format("{}{}", code.substr(0, 1), 8 * width));
  return type ? std::optional(NpyScalar{*type, std::string(name_of(*type))}) : std::nullopt;
}

StoredArray scalar_of(Reading& reading, std::string_view descr) {
  if (descr.starts_with('[')) fail("the array has named fields; save one field as an array of its own");
  const std::optional<NpyScalar> scalar = npy_scalar(descr);
  if (!scalar) fail("the array's type {} is not a supported kind of number", quote(trim(descr, "'")));
  StoredArray array{scalar->type, descr.starts_with("'>")};
  reading.loaded.file_type = scalar->name;
  if (scalar->name.starts_with('c')) {
    array.axes.push_back({'c', 2});
    reading.note("The complex values are read as two channels, real and imaginary.");
  }
  return array;
}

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
  const auto scalar = npy_scalar(value_of(header, "descr", "'"));
  if (!scalar || shape.empty() || std::ranges::count(shape, 0) != 0) return std::nullopt;
  return array_dataset(std::move(name), shape, scalar->name);
}

void read_npy_from(Reading& reading, Stream& stream) {
  const std::string header = read_header(stream);
  StoredArray array = scalar_of(reading, value_of(header, "descr", "'"));
  const bool complex = !array.axes.empty();

  const std::vector<std::int64_t> shape = shape_in(header);
  const std::string roles = axis_roles(reading, shape, {}, true);
  const std::string order = lower(value_of(header, "fortran_order", ",}"));
  if (!is_one_of(order, {"true", "false"})) fail("fortran_order should be True or False, but is {}", quote(order));
  for (std::size_t i = 0; i < shape.size(); ++i) {
    const std::size_t axis = order == "true" ? i : shape.size() - 1 - i;
    array.axes.push_back({roles[axis], shape[axis]});
  }

  reading.loaded.format = "NumPy";
  read_array(reading, stream, array);
  if (complex && reading.volume().layout.channels == 2) reading.volume().channel_kind = ChannelKind::Complex;
  guess_color(reading);
  place_on_unit_grid(reading);
}

}  // namespace voxloupe::io
