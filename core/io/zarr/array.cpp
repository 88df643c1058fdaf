#include "core/io/zarr/array.hpp"

#include <algorithm>
#include <numeric>

#include "core/io/bytes/text.hpp"
#include "core/io/zarr/data_type.hpp"
#include "core/io/zarr/decoders.hpp"

namespace voxloupe::io::zarr {
namespace {

/// What Zarr 3 calls an extension point: a name alone, or an object with a name and a configuration.
struct Extension {
  explicit Extension(const Json& given)
      : name(text_of(given.is_string() ? given : member(given, "name"))),
        configuration(member(given, "configuration")) {}

  const Json& operator[](std::string_view setting) const { return member(configuration, setting); }

  std::string name;
  const Json& configuration;
};

Shape chunk_shape(const Json& list, std::string_view what, const Array& array) {
  Shape chunk = sizes_of(list, what);
  if (chunk.size() != array.shape.size())
    fail("the array has {} axes, and \"{}\" has {}", array.shape.size(), what, chunk.size());
  if (std::ranges::count(chunk, 0) > 0) fail("its chunks have size 0 along an axis");
  return chunk;
}

std::string separator_or(const Json& given, const char* usual) {
  if (given.is_null()) return usual;
  if (given != "." && given != "/") fail("the separator of chunks' indices should be \".\" or \"/\"");
  return text_of(given);
}

void parse_zarr2(const Node& node, Array& array) {
  const Json& metadata = node.metadata;
  array.big_endian = text_of(member(metadata, "dtype")).starts_with('>');
  array.chunk = chunk_shape(member(metadata, "chunks"), "chunks", array);
  array.key_separator = separator_or(member(metadata, "dimension_separator"), ".");
  if (member(metadata, "order") == "F") {
    std::ranges::reverse(array.order);
  } else if (member(metadata, "order") != "C") {
    fail("\"order\" should be \"C\" or \"F\"");
  }
  const auto add = [&](const Json& codec) {
    array.decoders.push_back(decoder_for(text_of(member(codec, "id")), codec, array));
  };
  for (const Json& filter : elements(member(metadata, "filters"))) add(filter);
  if (const Json& compressor = member(metadata, "compressor"); !compressor.is_null()) add(compressor);
}

void add_transpose(const Extension& codec, Array& array) {
  const AxisOrder before = array.order;
  if (codec["order"] == "F") std::ranges::reverse(array.order);  // as drafts of Zarr 3 had it
  if (codec["order"] == "F" || codec["order"] == "C") return;
  const Shape order = sizes_of(codec["order"], "order");
  if (!std::ranges::is_permutation(order, before, std::equal_to(),
                                   [](std::int64_t axis) { return std::size_t(axis); })) {
    fail("the order of a transpose should name each axis once");
  }
  for (std::size_t i = 0; i < order.size(); ++i) array.order[i] = before[order[i]];
}

void add_sharding(const Extension& codec, Array& array) {
  constexpr double kMostInnerChunks = 1 << 22;
  Sharding sharding{array.chunk, array.chunk, array.order, codec["index_location"] == "start"};
  const Shape inner = chunk_shape(codec["chunk_shape"], "chunk_shape", array);
  double count = 1;
  for (std::size_t i = 0; i < inner.size(); ++i) {
    const std::int64_t outer = std::exchange(sharding.inner[array.order[i]], inner[i]);
    if (outer % inner[i] != 0) fail("chunks of size {} do not fill a shard of size {}", inner[i], outer);
    count *= double(outer) / double(inner[i]);
  }
  if (count > kMostInnerChunks) fail("a shard holds {:.3g} chunks, and the most is {:.0f}", count, kMostInnerChunks);
  for (const Json& given : elements(codec["index_codecs"])) {
    const Extension step(given);
    if (step.name == "bytes") {
      sharding.index_big_endian = step["endian"] == "big";
    } else if (step.name != "crc32c" || std::exchange(sharding.index_has_checksum, true)) {
      fail("the codec {} is not supported for a shard's index", quote(step.name));
    }
  }
  array.chunk = sharding.inner;
  array.shardings.push_back(std::move(sharding));
}

// A transpose moves no bytes here: it only changes which axes the stored ones are.
void add_codecs(const Json& list, Array& array) {
  if (elements(list).empty()) fail("the array has no list of codecs");
  for (const Json& given : elements(list)) {
    const Extension codec(given);
    if (codec.name == "transpose" || codec.name == "sharding_indexed") {
      if (!array.decoders.empty())
        fail("the codec {} is not supported after one that changes values", quote(codec.name));
    }
    if (codec.name == "transpose") {
      add_transpose(codec, array);
    } else if (codec.name == "sharding_indexed") {
      if (&given != &list.back()) fail("codecs that work on whole shards are not supported");
      add_sharding(codec, array);
      add_codecs(codec["codecs"], array);
    } else if (codec.name != "bytes" && codec.name != "endian") {
      array.decoders.push_back(decoder_for(codec.name, codec.configuration, array));
    }
  }
}

bool is_big_endian(const Json& codecs) {
  return std::ranges::any_of(elements(codecs), [](const Json& given) {
    const Extension codec(given);
    return codec["endian"] == "big" || is_big_endian(codec["codecs"]);
  });
}

// An extension may change what the chunks mean, unless it says that it does not.
void check_extensions(const Json& metadata) {
  for (const auto& [name, value] : metadata.items()) {
    const bool known = is_one_of(name, {"zarr_format", "node_type", "shape", "data_type", "chunk_grid",
                                        "chunk_key_encoding", "fill_value", "codecs", "attributes", "dimension_names"});
    if (!known && !value.empty() && member(value, "must_understand") != false)
      fail("the extension {} is not supported", quote(name));
  }
}

void parse_zarr3(const Node& node, Array& array) {
  const Json& metadata = node.metadata;
  check_extensions(metadata);
  const Extension grid(member(metadata, "chunk_grid"));
  if (grid.name != "regular") fail("the chunk grid {} is not supported", quote(grid.name));
  array.chunk = chunk_shape(grid["chunk_shape"], "chunk_shape", array);
  const Extension keys(member(metadata, "chunk_key_encoding"));
  if (keys.name != "default" && keys.name != "v2") fail("the chunk key encoding {} is not supported", quote(keys.name));
  array.key_separator = separator_or(keys["separator"], keys.name == "v2" ? "." : "/");
  if (keys.name == "default") array.key_prefix = "c" + array.key_separator;
  array.big_endian = is_big_endian(member(metadata, "codecs"));
  add_codecs(member(metadata, "codecs"), array);
}

void parse_n5(const Node& node, Array& array) {
  const Json& metadata = node.metadata;
  array.big_endian = true;
  array.key_reversed = true;
  array.chunk = chunk_shape(member(metadata, "blockSize"), "blockSize", array);
  std::ranges::reverse(array.chunk);
  const char* compression = metadata.contains("compression") ? "compression" : "compressionType";
  array.decoders.push_back(n5_block_decoder(member(metadata, compression), array));
}

}  // namespace

Shape shape_of(const Node& node) {
  if (node.dialect != Dialect::N5) return sizes_of(member(node.metadata, "shape"), "shape");
  const Shape fastest_first = sizes_of(member(node.metadata, "dimensions"), "dimensions");
  return {fastest_first.rbegin(), fastest_first.rend()};
}

std::vector<std::string> axis_names_of(const Node& node) {
  return texts_of(node.dialect == Dialect::Zarr3 ? member(node.metadata, "dimension_names")
                                                 : member(node.attributes, "_ARRAY_DIMENSIONS"));
}

Array parse_array(const Node& node) {
  Array array{node.path, shape_of(node), data_type_of(node)};
  array.order.resize(array.shape.size());
  std::iota(array.order.begin(), array.order.end(), 0);
  constexpr std::array kParsers{parse_zarr2, parse_zarr3, parse_n5};
  kParsers[int(node.dialect)](node, array);
  std::ranges::reverse(array.decoders);
  array.fill = fill_bytes(node.dialect == Dialect::N5 ? Json() : member(node.metadata, "fill_value"), array.type,
                          array.big_endian);
  return array;
}

}  // namespace voxloupe::io::zarr
