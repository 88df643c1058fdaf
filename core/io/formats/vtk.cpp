#include <algorithm>
#include <cmath>

#include "core/io/bytes/encodings.hpp"
#include "core/io/bytes/text.hpp"
#include "core/io/formats/formats.hpp"
#include "core/io/formats/vtk_grid.hpp"
#include "core/io/voxel_types.hpp"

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

/// An array of the points or the cells, as its line declares it.
struct LegacyArray {
  std::string name;
  std::string type;
  std::int64_t components = 1;
  std::int64_t tuples = 0;
  bool scalars = false;
  bool colors = false;
  bool cells = false;
  std::uint64_t position = 0;

  /// The array of the highest rank is the volume.
  int rank() const {
    const bool bookkeeping = is_one_of(keyword(name), {"vtkghosttype", "vtkghostlevels", "vtkvalidpointmask",
                                                       "vtkoriginalpointids", "vtkoriginalcellids"});
    return bookkeeping ? 0 : 1 + (cells ? 0 : 2) + (scalars ? 1 : 0);
  }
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
    while (!has_point_scalars()) {
      const std::string word = file_->word();
      if (word.empty()) break;
      if (!read_attribute(keyword(word))) read_property(keyword(word));
    }
    if (!best_) fail("the file ends before any voxel data");
    read_voxels(*best_);
  }

 private:
  bool has_point_scalars() const { return best_ && best_->scalars && !best_->cells && best_->rank() > 0; }

  std::string next_key() { return keyword(next_word()); }

  std::string next_word() {
    std::string word = file_->word();
    if (word.empty()) fail("the file ends before any voxel data");
    return word;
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
      read_fields(text);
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

  void read_fields(std::string_view text) {
    const std::vector<std::string_view> parts = split(text);
    for (std::int64_t left = integer(parts.empty() ? "" : parts.back(), "the count of fields"); left > 0; --left) {
      std::string name = next_word();
      for (; keyword(name) == "metadata"; name = next_word()) {
        rest_of_line();
        skip_metadata();
      }
      if (keyword(name) == "nullarray") continue;
      const std::vector<std::string> line = words(3, "a field");
      const LegacyArray array{name, line[2], integer(line[0], "a field's size"), integer(line[1], "a field's size")};
      // Fields before the point or cell data describe the whole data set, such as its time.
      if (tuples_) consider(array);
      skip_values(array);
    }
  }

  void consider(LegacyArray array) {
    array.cells = grid_.cells;
    array.position = file_->position();
    const bool numbers = array.scalars || type_named(array.type) || keyword(array.type) == "vtkidtype";
    if (numbers && (!best_ || array.rank() > best_->rank())) best_ = std::move(array);
  }

  void skip_values(const LegacyArray& array) {
    const double count = double(array.components) * double(array.tuples);
    const std::string type = keyword(array.type);
    const bool strings = is_one_of(type, {"string", "utf8string"});
    if (count < 0 || count > 8 * file_->most())
      fail("the file is cut short: it ends inside the array {}", quote(array.name));
    const auto values = std::uint64_t(count);
    if (binary_ && !strings) {
      return file_->skip(type == "bit" ? (values + 7) / 8 : values * size_of(scalar_named(type)), "an array");
    }
    for (std::uint64_t i = 0; i < values; ++i) {
      if (file_->peek() == TextStream::kEnd)
        fail("the file is cut short: it ends inside the array {}", quote(array.name));
      if (binary_) {
        file_->skip(string_length(), "an array");
      } else {
        strings ? rest_of_line() : file_->word();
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
    const std::string start =
        file_->file().read_text(file_->position(), std::min<std::uint64_t>(file_->remaining(), 64));
    if (!keyword(start).starts_with("lookuptable")) return;
    file_->word();
    rest_of_line();
  }

  bool read_attribute(const std::string& key) {
    if (!tuples_) return false;
    LegacyArray array{.type = "unsigned_char", .tuples = *tuples_};
    std::vector<std::string> line;
    if (key == "scalars") {
      line = words(2, "SCALARS");
      skip_lookup_table_name();
      array = {"", line[1], line.size() > 2 ? integer(line[2], "the count of components") : 1, *tuples_, true};
    } else if (key == "colorscalars") {
      line = words(2, "COLOR_SCALARS");
      array.components = integer(line[1], "the count of components");
      array.scalars = array.colors = true;
    } else if (is_one_of(key, {"vectors", "normals", "tensors", "tensors6"})) {
      line = words(2, key);
      array = {"", line[1], key == "tensors" ? 9 : key == "tensors6" ? 6 : 3, *tuples_};
    } else if (key == "texturecoordinates") {
      line = words(3, key);
      array = {"", line[2], integer(line[1], "the count of components"), *tuples_};
    } else if (is_one_of(key, {"globalids", "pedigreeids", "edgeflags"})) {
      line = words(2, key);
      array.type = line[1];
    } else if (key == "lookuptable") {
      line = words(2, "LOOKUP_TABLE");
      array = {"", "unsigned_char", 4, integer(line[1], "the size of a lookup table")};
    } else {
      return false;
    }
    array.name = line[0];
    if (!is_one_of(key, {"texturecoordinates", "globalids", "pedigreeids", "edgeflags", "lookuptable"}))
      consider(array);
    if (!has_point_scalars()) skip_values(array);
    return true;
  }

  void read_voxels(const LegacyArray& chosen) {
    const ScalarType type = scalar_named(chosen.type);
    grid_.cells = chosen.cells;
    const StoredArray array = array_on(grid_.extent, grid_.cells, {type, binary_, {{'c', chosen.components}}});
    take_shape(reading_, array);
    const std::size_t voxels = voxel_count(reading_.volume().layout.dims);
    if (std::cmp_not_equal(chosen.tuples, voxels))
      fail("it has data for {} places, but its grid has {}", chosen.tuples, voxels);
    const auto values = std::make_shared<FileStream>(file_->place()->file);
    values->skip(chosen.position, "the header");
    StreamPtr stream = values;
    if (!binary_) {
      stream =
          chosen.colors ? std::make_shared<ColorStream>(from_ascii(values, ScalarType::F32)) : from_ascii(values, type);
    }
    read_array(reading_, *stream, array);
    reading_.loaded.format = "VTK legacy";
    reading_.note("The array {} is read.", quote(chosen.name));
    place_on(reading_, grid_);
  }

  Reading& reading_;
  std::shared_ptr<FileStream> file_;
  bool binary_ = false;
  VtkGrid grid_;
  std::optional<std::int64_t> tuples_;  // once POINT_DATA or CELL_DATA has begun
  std::optional<LegacyArray> best_;
};

}  // namespace

bool is_vtk(std::string_view head) { return keyword(without_bom(head).substr(0, 40)).starts_with("#vtkdatafile"); }

void read_vtk(Reading& reading) { LegacyReader(reading).read(); }

}  // namespace voxloupe::io
