#include <algorithm>

#include "core/io/bytes/encodings.hpp"
#include "core/io/bytes/xml.hpp"
#include "core/io/formats/formats.hpp"
#include "core/io/formats/vti_blocks.hpp"
#include "core/io/formats/vtk_grid.hpp"
#include "core/io/voxel_types.hpp"
#include "core/support/letters.hpp"
#include "core/volume/memory_source.hpp"
#include "core/volume/rows.hpp"

namespace voxloupe::io {
namespace {

class VtiReader {
 public:
  explicit VtiReader(Reading& reading) : reading_(reading), file_(std::make_shared<File>(reading.path)) {}

  void read() {
    read_markup();
    parse_xml(document_, text_);
    root_ = child_named(document_, "VTKFile");
    const pugi::xml_node image = child_named(root_, "ImageData");
    if (!image) fail("it holds {}, and only ImageData are a volume", quote(attributes_of(root_).at("type")));
    const Fields fields = attributes_of(image);
    grid_ = {parse_extent(fields.at("WholeExtent")), parse_vector(fields.find("Origin").value_or("0 0 0"), "Origin"),
             parse_vector(fields.find("Spacing").value_or("1 1 1"), "Spacing"),
             parse_directions(fields.find("Direction").value_or("1 0 0 0 1 0 0 0 1"))};

    const std::vector<pugi::xml_node> pieces = children_named(image, "Piece");
    if (pieces.empty()) fail("it holds no piece of an image");
    grid_.cells = !chosen_array(pieces[0]);
    const pugi::xml_node array = chosen_array(pieces[0]);
    if (!array) fail("it holds no array of numbers for its points or cells");
    if (pieces.size() == 1) {
      grid_.extent = extent_of(pieces[0]);
      read_piece(reading_, pieces[0]);
    } else {
      join(pieces);
    }
    reading_.loaded.format = "VTK XML";
    reading_.note("The array {} is read.", quote(attributes_of(array).text("Name")));
    place_on(reading_, grid_);
  }

 private:
  // Appended data are not XML, so the text ends at the underscore that starts them, and is closed there.
  void read_markup() {
    constexpr std::size_t kStep = 1 << 16;
    constexpr std::string_view kTag = "<appendeddata";
    std::size_t tag = std::string::npos;
    while (text_.size() < file_->size()) {
      const std::size_t old = text_.size();
      text_.resize(std::min<std::uint64_t>(old + kStep, file_->size()));
      file_->read(old, std::as_writable_bytes(std::span(text_).subspan(old)));
      if (old == 0 && !is_vti(text_)) fail("it does not start as a VTK XML file does");
      for (std::size_t at = old - std::min(old, kTag.size()); tag == std::string::npos; ++at) {
        at = text_.find('<', at);
        if (at == std::string::npos) break;
        if (lower_case(text_.substr(at, kTag.size())) == kTag) tag = at;
      }
      const std::size_t underscore = text_.find('_', std::max(tag, old));
      if (underscore == std::string::npos) continue;
      appended_at_ = underscore + 1;
      text_.resize(underscore);
      const std::string root = text_.substr(lower_case(text_).find("<vtkfile") + 1, 7);
      text_ += fmt::format("</{}></{}>", text_.substr(tag + 1, kTag.size() - 1), root);
      return;
    }
  }

  Extent extent_of(pugi::xml_node piece) const { return parse_extent(attributes_of(piece).at("Extent")); }

  // The active scalars, or else the first array of numbers.
  pugi::xml_node chosen_array(pugi::xml_node piece) const {
    const pugi::xml_node data = child_named(piece, grid_.cells ? "CellData" : "PointData");
    const Fields active = attributes_of(data);
    pugi::xml_node first;
    for (const pugi::xml_node array : children_named(data, "DataArray")) {
      const Fields fields = attributes_of(array);
      if (!type_named(fields.word("type")) || fields.word("Name") == "vtkghosttype") continue;
      if (fields.find("Name") == active.find("Scalars")) return array;
      if (!first) first = array;
    }
    return first;
  }

  StoredArray array_of(pugi::xml_node piece, const Extent& extent) const {
    const Fields fields = attributes_of(chosen_array(piece));
    const bool big_endian = attributes_of(root_).word("byte_order") == "bigendian" && fields.word("format") != "ascii";
    return array_on(
        extent, grid_.cells,
        {voxel_type_named(fields.at("type")), big_endian, {{'c', fields.integer_or("NumberOfComponents", 1)}}});
  }

  StreamPtr open_appended(std::int64_t offset) const {
    if (appended_at_ == 0 || offset < 0) fail("the appended data are missing");
    const auto stream = std::make_shared<FileStream>(file_);
    stream->skip(appended_at_ + offset, "the appended data");
    return attributes_of(child_named(root_, "AppendedData")).word("encoding") == "raw" ? stream : from_base64(stream);
  }

  void read_piece(Reading& into, pugi::xml_node piece) const {
    const StoredArray array = array_of(piece, extent_of(piece));
    const pugi::xml_node element = chosen_array(piece);
    const Fields fields = attributes_of(element);
    const auto inside = std::make_shared<ViewStream>(element.child_value());
    const std::string format = fields.word("format");
    if (format == "ascii") return read_array(into, *from_ascii(inside, array.type), array);
    if (format != "binary" && format != "appended") fail("the array's format {} is not known", quote(format));

    const Fields file = attributes_of(root_);
    const VtiFraming framing{array.big_endian, file.word("header_type") == "uint64", file.word("compressor")};
    const StreamPtr framed = format == "binary" ? from_base64(inside) : open_appended(fields.integer_or("offset", 0));
    read_array(into, *unframed(framed, framing, array.bytes()), array);
  }

  void join(const std::vector<pugi::xml_node>& pieces) {
    take_shape(reading_, array_of(pieces[0], grid_.extent));
    const VoxelLayout& whole = reading_.volume().layout;
    const auto memory = std::make_shared<MemorySource>(whole);
    double covered = 0;
    for (const pugi::xml_node piece : pieces) {
      Reading part{reading_.path, reading_.options, reading_.progress};
      read_piece(part, piece);
      const VoxelLayout& layout = part.volume().layout;
      const Extent extent = extent_of(piece);
      glm::ivec3 corner;
      for (int axis = 0; axis < 3; ++axis) {
        const std::int64_t at = extent.first[axis] - grid_.extent.first[axis];
        if (at < 0 || at + layout.dims[axis] > whole.dims[axis]) fail("a piece lies outside the image");
        corner[axis] = int(at);
      }
      if (layout.type != whole.type || layout.channels != whole.channels) fail("the pieces differ in type");
      for_each_row(layout.box(), [&](const Box& row) {
        const std::size_t offset = linear_index(corner + row.begin, whole.dims) * whole.voxel_bytes();
        part.volume().source->read(row, 0, memory->data() + offset);
      });
      covered += double(voxel_count(layout.dims));
    }
    if (covered < double(voxel_count(whole.dims))) fail("the pieces do not fill the image");
    reading_.volume().source = memory;
  }

  Reading& reading_;
  std::shared_ptr<const File> file_;
  std::string text_;
  std::uint64_t appended_at_ = 0;
  pugi::xml_document document_;
  pugi::xml_node root_;
  VtkGrid grid_;
};

}  // namespace

bool is_vti(std::string_view head) {
  return starts_as_xml(head) && lower_case(head).find("<vtkfile") != std::string::npos;
}

void read_vti(Reading& reading) { VtiReader(reading).read(); }

}  // namespace voxloupe::io
