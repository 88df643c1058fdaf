#include <algorithm>

#include "core/io/bytes/compression.hpp"
#include "core/io/bytes/encodings.hpp"
#include "core/io/bytes/text.hpp"
#include "core/io/data_files.hpp"
#include "core/io/formats/formats.hpp"
#include "core/io/paths.hpp"
#include "core/io/placement.hpp"
#include "core/io/type_names.hpp"

namespace voxloupe::io {
namespace {

std::string_view usual_name(std::string_view name) {
  const std::string word = keyword(name);
  if (is_one_of(word, {"position", "origin"})) return "Offset";
  if (is_one_of(word, {"orientation", "rotation"})) return "TransformMatrix";
  if (word == "elementbyteordermsb") return "BinaryDataByteOrderMSB";
  return name;
}

bool lists_names(const Fields& fields) {
  return is_one_of(fields.word("ElementDataFile"), {"list", "list1d", "list2d", "list3d", "list4d"});
}

// ElementDataFile ends the header where voxels or names follow it. Otherwise fields typed below it count too.
Fields read_header(FileStream& file) {
  Fields fields;
  while (const auto line = file.line()) {
    const std::string_view text = trim(*line);
    if (text.empty() || text.starts_with('#') || text.starts_with("//")) continue;
    const std::size_t equals = text.find_first_of("=:");
    if (equals == std::string_view::npos) {
      if (fields.find("ElementDataFile")) break;
      fail("the header line {} is not a MetaImage field", quote(text));
    }
    fields.set(usual_name(text.substr(0, equals)), text.substr(equals + 1));
    if (fields.word("ElementDataFile") == "local" || lists_names(fields)) break;
  }
  return fields;
}

bool flag(const Fields& fields, std::string_view name, bool fallback) {
  const std::string word = fields.word(name);
  if (!is_one_of(word, {"", "true", "t", "1", "false", "f", "0"})) {
    fail("{} should be True or False, but is {}", name, quote(fields.at(name)));
  }
  return word.empty() ? fallback : is_one_of(word, {"true", "t", "1"});
}

ScalarType scalar_of(const Fields& fields) {
  std::string name = keyword(fields.at("ElementType"));
  if (name.starts_with("met")) name.erase(0, 3);
  if (name.ends_with("array")) name.resize(name.size() - 5);
  // MetaImage's long has 32 bits on every platform.
  return voxel_type_named(name == "long" ? "int" : name == "ulong" ? "uint" : name);
}

void place(Reading& reading, const Fields& fields, std::size_t rank) {
  const bool spaced = fields.find("ElementSpacing").has_value();
  const std::vector<double> spacings = fields.reals_or(spaced ? "ElementSpacing" : "ElementSize", rank, 0);
  const std::vector<double> offset = fields.reals_or("Offset", rank, 0);
  const std::vector<double> matrix = fields.reals_or("TransformMatrix", rank * rank, 0);
  const bool turned = std::ranges::any_of(matrix, [](double value) { return value != 0; });
  if (!turned) reading.note("There is no TransformMatrix, so the axes are taken to run left, back and up.");

  glm::dmat3 directions(1);
  glm::dvec3 spacing(1);
  glm::dvec3 origin(0);
  const int spatial = int(std::min<std::size_t>(rank, 3));
  for (int axis = 0; axis < spatial; ++axis) {
    spacing[axis] = spacings[axis];
    origin[axis] = offset[axis];
    for (int i = 0; turned && i < spatial; ++i) directions[axis][i] = matrix[axis * rank + i];
  }
  const std::string unit = fields.word("DistanceUnits");
  place_in_lps(reading, affine(directions, origin) * scaling(usable_spacing(reading, spacing)),
               unit.empty() || unit == "?" ? "mm" : unit);
}

StreamPtr open_voxels(const Fields& fields, const std::shared_ptr<FileStream>& file, std::uint64_t bytes) {
  const bool compressed = flag(fields, "CompressedData", false);
  std::int64_t skip = fields.integer_or("HeaderSize", 0);
  if (skip > 0) skip = std::max<std::int64_t>(skip - std::int64_t(file->position()), 0);  // from the file's start
  if (skip == -1 && compressed) bytes = fields.integer_or("CompressedDataSize", std::int64_t(file->remaining()));
  skip_to_voxels(*file, skip, bytes);
  if (!flag(fields, "BinaryData", true)) return from_ascii(file, scalar_of(fields));
  return compressed ? inflated(file) : file;
}

}  // namespace

bool is_metaimage(std::string_view head) {
  const std::string start = keyword(without_bom(head).substr(0, 40));
  return start.starts_with("objecttype=image") || start.starts_with("ndims=");
}

void read_metaimage(Reading& reading) {
  const auto file = std::make_shared<FileStream>(reading.path);
  const Fields fields = read_header(*file);
  if (!is_one_of(fields.word("ObjectType"), {"", "image"})) {
    fail("it holds an object of type {}, not an image", quote(fields.at("ObjectType")));
  }
  const std::int64_t rank = integer(fields.at("NDims"), "NDims");
  if (rank < 1 || rank > 5) fail("the header claims {} axes, where 1 to 5 are allowed", rank);
  StoredArray array{scalar_of(fields),
                    flag(fields, "BinaryData", true) && flag(fields, "BinaryDataByteOrderMSB", false),
                    {{'c', fields.integer_or("ElementNumberOfChannels", 1)}}};
  for (const std::int64_t size : integers(fields.at("DimSize"), rank, "DimSize")) {
    array.axes.push_back({"xyztc"[array.axes.size() - 1], size});
  }

  reading.loaded.format = "MetaImage";
  take_shape(reading, array);
  place(reading, fields, rank);
  guess_color(reading);
  take_scale(reading, {fields.real_or("ElementToIntensityFunctionSlope", 1),
                       fields.real_or("ElementToIntensityFunctionOffset", 0)});

  const std::string_view name = fields.at("ElementDataFile");
  if (keyword(name) == "local") return read_array(reading, *open_voxels(fields, file, array.bytes()), array);
  const bool listed = lists_names(fields);
  // A pattern may leave out the first number, the last and the step.
  std::vector<std::string_view> words = split(name);
  std::string last;
  if (!listed && !words.empty() && words.size() < 4 && words[0].find('%') != std::string_view::npos &&
      !find_beside(reading.path, name)) {
    if (words.size() == 1) words.emplace_back("1");
    last = std::to_string(std::int32_t(integer(words[1], "the first file number")) + array.axes.back().size - 1);
    if (words.size() == 2) words.emplace_back(last);
    words.emplace_back("1");
  }
  const auto names = listed ? listed_names(*file) : numbered_names(words);
  read_data_files(reading, names.value_or(std::vector{std::string(name)}), array,
                  [&](const auto& data, std::uint64_t bytes) { return open_voxels(fields, data, bytes); });
}

}  // namespace voxloupe::io
