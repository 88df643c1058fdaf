#include <algorithm>
#include <cmath>

#include "core/io/bytes/encodings.hpp"
#include "core/io/bytes/text.hpp"
#include "core/io/formats/formats.hpp"
#include "core/io/formats/vtk_grid.hpp"
#include "core/io/type_names.hpp"

namespace voxloupe::io {
namespace {

/// Colours that ASCII files give from 0 to 1, as the bytes that binary files give.
class ColorStream final : public Stream {
 public:
  explicit ColorStream(StreamPtr floats) : floats_(std::move(floats)) {}

  double most() const override { return floats_->most() / sizeof(float); }
  std::size_t read_some(std::span<std::byte> out) override {
    const auto value = floats_->read_value<float>(kVoxelData);
    out[0] = std::byte(value > 0 ? std::lround(std::min(value, 1.0F) * 255) : 0);
    return 1;
  }

 private:
  StreamPtr floats_;
};

class LegacyReader {
 public:
  explicit LegacyReader(Reading& reading) : reading_(reading), file_(std::make_shared<FileStream>(reading.path)) {}

  void read() {
    std::optional<std::string> first = file_->line();
    while (first && trim(*first).empty()) first = file_->line();
    if (!is_vtk(first.value_or(""))) fail("it does not start with \"# vtk DataFile\"");
    file_->line();  // the title
    const std::string encoding = next_key();
    if (!is_one_of(encoding, {"ascii", "binary"})) fail("the third line should be ASCII or BINARY");
    binary_ = encoding == "binary";
    for (std::string key = next_key(); !read_array_if_any(key); key = next_key()) read_property(key);
  }

 private:
  std::string next_key() {
    const std::string word = file_->word();
    if (word.empty()) fail("the file ends before any voxel data");
    return keyword(word);
  }

  std::string rest_of_line() { return file_->line().value_or(""); }

  std::vector<std::string> words(std::size_t least, std::string_view what) {
    const std::string line = rest_of_line();
    const std::vector<std::string_view> parts = split(line);
    if (parts.size() < least) fail("the line of {} is incomplete", what);
    return {parts.begin(), parts.end()};
  }

  void read_property(const std::string& key) {
    const std::string text = rest_of_line();
    if (key == "dataset") {
      if (keyword(text) != "structuredpoints")
        fail("it holds {}, and only STRUCTURED_POINTS are a volume", quote(trim(text)));
    } else if (key == "dimensions") {
      const std::vector<std::int64_t> sizes = integers(text, 3, "DIMENSIONS");
      grid_.extent.size = {sizes[0], sizes[1], sizes[2]};
    } else if (key == "extent") {
      grid_.extent = parse_extent(text);
    } else if (key == "spacing" || key == "aspectratio") {
      grid_.spacing = parse_vector(text, "SPACING");
    } else if (key == "origin") {
      grid_.origin = parse_vector(text, "ORIGIN");
    } else if (key == "direction") {
      grid_.directions = parse_directions(text);
    } else if (key == "pointdata" || key == "celldata") {
      grid_.cells = key == "celldata";
      tuples_ = integer(text, "the count of points or cells");
    } else if (key == "field") {
      skip_fields(text);
    } else if (key == "metadata") {
      skip_metadata();
    } else if (!key.starts_with('#')) {
      fail("the keyword {} is not known", quote(key));
    }
  }

  void skip_metadata() {
    while (!trim(rest_of_line()).empty()) {
    }
  }

  // Fields before the point or cell data describe the whole data set, such as its time.
  void skip_fields(std::string_view text) {
    const std::vector<std::string_view> parts = split(text);
    for (std::int64_t left = integer(parts.empty() ? "" : parts.back(), "the count of fields"); left > 0; --left) {
      for (std::string name = next_key(); name == "metadata"; name = next_key()) {
        rest_of_line();
        skip_metadata();
      }
      const std::vector<std::string> field = words(3, "a field");
      const double count = double(integer(field[0], "a field's size")) * double(integer(field[1], "a field's size"));
      if (count < 0 || count > file_->most()) fail("the file is cut short: it ends inside a field");
      const bool strings = keyword(field[2]) == "string";
      for (std::int64_t i = 0; i < std::int64_t(count); ++i) {
        if (binary_) {
          file_->skip(strings ? string_length() : size_of(scalar_named(field[2])), "a field");
        } else {
          strings ? rest_of_line() : file_->word();
        }
      }
    }
  }

  // The first two bits say whether the length takes 8, 4, 2 or 1 bytes.
  std::uint64_t string_length() {
    const auto first = file_->read_value<std::uint8_t>("a field");
    std::uint64_t length = first & 63;
    for (int i = 1; i < 8 >> (first >> 6); ++i) length = length << 8 | file_->read_value<std::uint8_t>("a field");
    return length;
  }

  static ScalarType scalar_named(std::string_view name) {
    return keyword(name) == "vtkidtype" ? ScalarType::I32 : voxel_type_named(name);
  }

  void skip_lookup_table_name() {
    FileStream ahead(file_->place()->file);
    ahead.skip(file_->position(), "the header");
    std::string start(std::min<std::uint64_t>(ahead.remaining(), 64), '\0');
    ahead.read(std::as_writable_bytes(std::span(start)), "the header");
    if (!keyword(start).starts_with("lookuptable")) return;
    file_->word();
    rest_of_line();
  }

  bool read_array_if_any(const std::string& key) {
    if (!tuples_) return false;
    if (key == "scalars") {
      const std::vector<std::string> line = words(2, "SCALARS");
      skip_lookup_table_name();
      read_voxels(line[0], scalar_named(line[1]), line.size() > 2 ? integer(line[2], "the count of components") : 1);
    } else if (key == "colorscalars") {
      const std::vector<std::string> line = words(2, "COLOR_SCALARS");
      read_voxels(line[0], ScalarType::U8, integer(line[1], "the count of components"), true);
    } else if (is_one_of(key, {"vectors", "normals", "tensors", "tensors6"})) {
      const std::vector<std::string> line = words(2, key);
      read_voxels(line[0], scalar_named(line[1]), key == "tensors" ? 9 : key == "tensors6" ? 6 : 3);
    } else if (key == "field") {
      rest_of_line();
      const std::string name = file_->word();
      const std::vector<std::string> line = words(3, "a field");
      read_voxels(name, scalar_named(line[2]), integer(line[0], "the count of components"));
    } else {
      return false;
    }
    return true;
  }

  void read_voxels(std::string_view name, ScalarType type, std::int64_t components, bool colors = false) {
    const StoredArray array = array_on(grid_.extent, grid_.cells, {type, binary_, {{'c', components}}});
    take_shape(reading_, array);
    const std::size_t voxels = voxel_count(reading_.volume().layout.dims);
    if (std::cmp_not_equal(*tuples_, voxels)) fail("it has data for {} places, but its grid has {}", *tuples_, voxels);
    StreamPtr stream = file_;
    if (!binary_) {
      stream = colors ? std::make_shared<ColorStream>(from_ascii(file_, ScalarType::F32)) : from_ascii(file_, type);
    }
    read_array(reading_, *stream, array);
    reading_.loaded.format = "VTK legacy";
    reading_.note("The first array, {}, is read.", quote(name));
    place_on(reading_, grid_);
  }

  Reading& reading_;
  std::shared_ptr<FileStream> file_;
  bool binary_ = false;
  VtkGrid grid_;
  std::optional<std::int64_t> tuples_;  // once POINT_DATA or CELL_DATA has begun
};

}  // namespace

bool is_vtk(std::string_view head) { return keyword(without_bom(head).substr(0, 40)).starts_with("#vtkdatafile"); }

void read_vtk(Reading& reading) { LegacyReader(reading).read(); }

}  // namespace voxloupe::io
