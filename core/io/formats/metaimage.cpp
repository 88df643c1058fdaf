#include <algorithm>
#include <cmath>
#include <map>

#include "core/io/bytes/compression.hpp"
#include "core/io/bytes/encodings.hpp"
#include "core/io/bytes/text.hpp"
#include "core/io/data_files.hpp"
#include "core/io/formats/formats.hpp"
#include "core/io/paths.hpp"
#include "core/io/placement.hpp"
#include "core/io/voxel_types.hpp"

namespace voxloupe::io {
namespace {

constexpr std::string_view kMetaKeys =
    "ObjectType NDims DimSize ElementType ElementNumberOfChannels ElementSpacing ElementSize Offset Position Origin "
    "TransformMatrix Orientation Rotation DistanceUnits Modality BinaryData BinaryDataByteOrderMSB ElementByteOrderMSB "
    "CompressedData CompressedDataSize HeaderSize ElementToIntensityFunctionSlope ElementToIntensityFunctionOffset "
    "ElementDataFile";

std::string_view usual_name(std::string_view name) {
  const std::string word = keyword(name);
  if (is_one_of(word, {"position", "origin"})) return "Offset";
  if (is_one_of(word, {"orientation", "rotation"})) return "TransformMatrix";
  if (word == "elementbyteordermsb") return "BinaryDataByteOrderMSB";
  return name;
}

/// ITK tells the format's keys from the user's own by their spelling, whereas people type them in any case.
class MetaHeader {
 public:
  void add(std::string_view name, std::string_view value) {
    const bool exact = std::ranges::count(split(kMetaKeys), name) > 0;
    const std::string key = keyword(usual_name(name));
    // Of its own spellings, ITK prefers Origin, and then the usual name.
    const int rank = name == "Origin" ? 4 : (exact ? 2 : 0) + (usual_name(name) == name ? 1 : 0);
    const bool in_words = is_one_of(key, {"offset", "transformmatrix"}) && !starts_with_number(value);
    if ((!exact && in_words) || rank < keys_[key].rank) return;
    keys_[key] = {rank, std::string(name)};
    fields_.set(key, value);
  }

  const Fields& fields() const { return fields_; }

  void warn_of_doubtful_keys(Reading& reading) {
    for (const char* key : {"offset", "transformmatrix"}) {
      if (keys_["ndims"].name != "NDims" || keys_[key].name.empty() || keys_[key].rank > 1) continue;
      reading.warn("The key {} places the volume, but ITK would take it for one of the user's own.",
                   quote(keys_[key].name));
    }
  }

 private:
  struct Key {
    int rank = 0;
    std::string name;
  };

  static bool starts_with_number(std::string_view value) {
    const std::vector<std::string_view> words = split(value, " \t,;\\");
    return !words.empty() && to_real(words[0]);
  }

  Fields fields_;
  std::map<std::string, Key> keys_;
};

bool lists_names(const Fields& fields) {
  return is_one_of(fields.word("ElementDataFile"), {"list", "list1d", "list2d", "list3d", "list4d"});
}

// ElementDataFile ends the header where voxels or names follow it. Otherwise fields typed below it count too.
Fields read_meta_fields(Reading& reading, FileStream& file) {
  MetaHeader header;
  const Fields& fields = header.fields();
  while (const auto line = file.line()) {
    const std::string_view text = trim(*line);
    if (text.empty() || text.starts_with('#') || text.starts_with("//")) continue;
    const std::size_t equals = text.find_first_of("=:");
    if (equals == std::string_view::npos) {
      if (fields.find("ElementDataFile")) break;
      fail("the header line {} is not a MetaImage field", quote(text));
    }
    header.add(trim(text.substr(0, equals)), text.substr(equals + 1));
    if (fields.word("ElementDataFile") == "local" || lists_names(fields)) break;
  }
  header.warn_of_doubtful_keys(reading);
  return fields;
}

// MetaIO reads as many numbers as NDims asks for. Of a matrix for more axes, it is the first corner that is meant.
void drop_surplus(Reading& reading, Fields& fields, std::size_t rank) {
  for (const std::string_view name : {"DimSize", "ElementSpacing", "ElementSize", "Offset", "TransformMatrix"}) {
    const std::vector<std::string_view> words = split(fields.text(name));
    const std::size_t rows = name == "TransformMatrix" ? rank : 1;
    if (words.size() <= rows * rank) continue;
    const auto side = std::size_t(std::sqrt(words.size()));
    const std::size_t row_length = side * side == words.size() ? side : rank;
    std::string kept;
    for (std::size_t i = 0; i < rows * rank; ++i) kept += fmt::format("{} ", words[i / rank * row_length + i % rank]);
    reading.warn("{} has {} numbers, and NDims asks for {}, so only {} is used.", name, words.size(), rows * rank,
                 quote(trim(kept)));
    fields.set(name, kept);
  }
}

Modality meta_modality(const std::string& word) {
  if (word == "metmodct") return Modality::Ct;
  if (word == "metmodmr") return Modality::Mr;
  if (word == "metmodnm") return Modality::Emission;
  return word == "metmodus" ? Modality::Ultrasound : Modality::Unknown;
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
  Fields fields = read_meta_fields(reading, *file);
  if (!is_one_of(fields.word("ObjectType"), {"", "image"})) {
    fail("it holds an object of type {}, not an image", quote(fields.at("ObjectType")));
  }
  const std::int64_t rank = integer(fields.at("NDims"), "NDims");
  if (rank < 1 || rank > 5) fail("the header claims {} axes, where 1 to 5 are allowed", rank);
  drop_surplus(reading, fields, rank);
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
  reading.volume().modality = meta_modality(fields.word("Modality"));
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
