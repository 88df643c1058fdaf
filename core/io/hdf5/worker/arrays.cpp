#include <algorithm>
#include <array>

#include "core/io/bytes/text.hpp"
#include "core/io/hdf5/filters.hpp"
#include "core/io/hdf5/worker/describe.hpp"

namespace voxloupe::io::hdf5 {
namespace {

// Throws Error for a filter that neither filters.hpp, nor the library, nor an installed plug-in can undo.
std::vector<Filter> filters_of(const Id& creation) {
  std::vector<Filter> filters(checked(H5Pget_nfilters(creation)));
  for (std::size_t i = 0; i < filters.size(); ++i) {
    std::array<unsigned, 32> parameters{};
    std::array<char, 128> name{};
    std::size_t count = parameters.size();
    unsigned flags = 0;
    filters[i].id =
        checked(H5Pget_filter2(creation, i, &flags, &count, parameters.data(), name.size() - 1, name.data(), nullptr));
    filters[i].parameters.assign(parameters.begin(), parameters.begin() + std::min(count, parameters.size()));
    if (H5Zfilter_avail(filters[i].id) <= 0) {
      const std::string_view text = name.data();  // a plug-in's address often follows its name
      fail("its filter {}{} is not supported, and no plug-in for it is installed", filters[i].id,
           text.empty() ? "" : fmt::format(", {},", quote(text.substr(0, text.find(';')))));
    }
  }
  return filters;
}

Shape chunk_of(const Id& dataset, const Id& creation) {
  std::array<hsize_t, H5S_MAX_RANK> sizes{};
  const int rank = checked(H5Pget_chunk(creation, sizes.size(), sizes.data()));
  Shape chunk(sizes.begin(), sizes.begin() + std::min(rank, H5S_MAX_RANK));
  auto bytes = double(H5Tget_size(Id(H5Dget_type(dataset))));
  for (const std::int64_t size : chunk) bytes *= double(size);
  expect_chunks_of(std::size_t(std::min(bytes, 0x1p32)));
  return chunk;
}

// The library would give zeros for what a short file lacks.
void check_external_files(Files& files, const Object& dataset, const Id& creation) {
  const int count = checked(H5Pget_external_count(creation));
  if (count == 0) return;
  auto left = hsize_t(checked(H5Sget_simple_extent_npoints(Id(H5Dget_space(dataset.id))))) *
              H5Tget_size(Id(H5Dget_type(dataset.id)));
  for (int i = 0; i < count && left > 0; ++i) {
    std::array<char, 4096> name{};
    off_t offset = 0;
    hsize_t size = 0;
    checked(H5Pget_external(creation, i, name.size() - 1, name.data(), &offset, &size));
    size = std::min(size, left);
    left -= size;
    // Unlike for links, the library does not look beside the file for an absolute name that leads nowhere.
    if (std::error_code missing; name[0] == '/' && !exists(Path(name.data()), missing)) {
      fail("it links to {}, which is missing", quote(name.data()));
    }
    if (file_size(files.follow(dataset.file, name.data())) < offset + size) {
      fail("its values are in {}, which is cut short", quote(name.data()));
    }
  }
}

/// In the name of a virtual dataset's source, "%%" stands for "%", and "%b" for any number.
std::string source_name(std::string name) {
  for (std::size_t at = name.find('%'); at != std::string::npos; at = name.find('%', at + 1)) {
    if (name[at + 1] != '%') fail("it names its sources by a pattern, which is not supported");
    name.erase(at, 1);
  }
  return name;
}

/// `seen` has the file and the path of each source that has been checked.
Shape check_below(Files& files, const Object& dataset, std::set<std::pair<Path, std::string>>& seen, int depth) {
  const Id creation(H5Dget_create_plist(dataset.id));
  const H5D_layout_t layout = H5Pget_layout(creation);
  if (depth > 0) filters_of(creation);
  if (layout == H5D_CHUNKED) return chunk_of(dataset.id, creation);
  check_external_files(files, dataset, creation);
  if (layout != H5D_VIRTUAL) return {};

  // The library would give the fill value for a source that it cannot find.
  if (depth > 8) fail("its virtual datasets lie too deep in one another");
  std::size_t count = 0;
  checked(H5Pget_virtual_count(creation, &count));
  Shape chunk;
  for (std::size_t i = 0; i < count; ++i) {
    allow_for(0);
    const std::string name = source_name(
        text_from([&](char* text, std::size_t size) { return H5Pget_virtual_filename(creation, i, text, size); }));
    const std::string path = source_name(
        text_from([&](char* text, std::size_t size) { return H5Pget_virtual_dsetname(creation, i, text, size); }));
    const Path file = name == "." ? dataset.file : files.follow(dataset.file, name);
    if (!seen.emplace(file, path).second) continue;
    const std::optional<Object> source = files.find(files.root_of(file), path);
    if (!source) fail("it links to {} in {}, which is missing", quote(path), quote(name));
    chunk = check_below(files, *source, seen, depth + 1);
  }
  return chunk;
}

/// Empty where the scalars of an element differ in it.
std::vector<std::uint8_t> fill_of(const Id& creation, const ElementType& type) {
  std::vector<std::uint8_t> fill(type.element.bytes());
  H5D_fill_value_t status{};
  checked(H5Pfill_value_defined(creation, &status));
  if (status == H5D_FILL_VALUE_USER_DEFINED) checked(H5Pget_fill_value(creation, type.type, fill.data()));
  const std::size_t width = size_of(type.element.type);
  fill.resize(std::equal(fill.begin() + std::ptrdiff_t(width), fill.end(), fill.begin()) ? width : 0);
  return fill;
}

}  // namespace

Shape check_sources(Files& files, const Object& dataset) {
  std::set<std::pair<Path, std::string>> seen;
  return check_below(files, dataset, seen, 0);
}

OpenArray open_array(Files& files, const std::string& path) {
  const std::optional<Object> dataset = files.find(path);
  if (!dataset) fail("it is missing");
  if (H5Iget_type(dataset->id) != H5I_DATASET) fail("it is a group, not an array");
  const Id stored(H5Dget_type(dataset->id));
  const std::optional<ElementType> type = element_type(stored);
  if (!type) fail("it does not hold plain numbers");
  const Id creation(H5Dget_create_plist(dataset->id));

  Array array{.path = path, .element = type->element, .chunk = check_sources(files, *dataset)};
  array.shape = shape_of(Id(H5Dget_space(dataset->id)));
  array.filters = filters_of(creation);
  const bool as_stored = H5Tequal(stored, type->type) > 0;
  const H5D_layout_t layout = H5Pget_layout(creation);
  if (layout == H5D_CHUNKED) {
    if (array.chunk.size() != array.shape.size()) fail("its chunks do not have as many axes as it has");
    unsigned options = 0;  // they may leave the chunks at the edges unfiltered
    checked(H5Pget_chunk_opts(creation, &options));
    array.fill = fill_of(creation, *type);
    array.raw_chunks = as_stored && options == 0 && !array.fill.empty() && std::ranges::all_of(array.filters, can_undo);
  } else if (layout == H5D_VIRTUAL && !array.chunk.empty()) {
    // Sources are most often stacked along the slowest axes, and then each of their chunks is decoded once.
    array.chunk.insert(array.chunk.begin(), array.shape.size(), 1);
    array.chunk.erase(array.chunk.begin(), array.chunk.end() - std::ssize(array.shape));
  } else if (layout == H5D_CONTIGUOUS && as_stored && dataset->file == files.main() &&
             H5Pget_external_count(creation) == 0 && H5Dget_storage_size(dataset->id) > 0) {
    array.offset = std::int64_t(H5Dget_offset(dataset->id));
  }
  return {std::move(array), dataset->id, type->type};
}

}  // namespace voxloupe::io::hdf5
