#include "core/io/hdf5/chunks.hpp"

#include <algorithm>

#include "core/io/bytes/text.hpp"
#include "core/io/voxel_types.hpp"

namespace voxloupe::io::hdf5 {
namespace {

Shape chunk_shape(const Array& array) {
  if (!array.chunk.empty()) return array.chunk;
  Shape chunk(array.shape.size());
  auto room = std::int64_t((1 << 20) / array.element.bytes());
  for (std::size_t i = chunk.size(); i-- > 0; room /= chunk[i]) {
    chunk[i] = std::max<std::int64_t>(std::min(array.shape[i], room), 1);
  }
  return chunk;
}

Shape corner_of(const ChunkIndex& index, const Array& array, const Shape& chunk) {
  const std::size_t fastest = array.element.scalars > 1 ? 1 : 0;
  Shape corner(chunk.size());
  for (std::size_t i = 0; i < chunk.size(); ++i) corner[i] = index[fastest + chunk.size() - 1 - i] * chunk[i];
  return corner;
}

class DatasetReader final : public ChunkReader {
 public:
  DatasetReader(ContainerPtr container, Array array) : container_(std::move(container)), array_(std::move(array)) {}

  bool read(const ChunkIndex& index, std::span<std::byte> out) const override {
    return container_->read(array_, corner_of(index, array_, chunk_), chunk_, out);
  }

 private:
  ContainerPtr container_;
  Array array_;
  Shape chunk_ = chunk_shape(array_);
};

class StackReader final : public ChunkReader {
 public:
  StackReader(ContainerPtr container, Array model, bool padded, PathOfView path_of)
      : container_(std::move(container)), model_(std::move(model)), padded_(padded), path_of_(std::move(path_of)) {}

  bool read(const ChunkIndex& index, std::span<std::byte> out) const override {
    const std::string path = path_of_(index[3], index[4]);
    if (path.empty()) return false;
    const Array& array = opened(path);
    if (container_->read(array, corner_of(index, array, chunk_), chunk_, out)) return true;
    if (array.fill == model_.fill) return false;
    fill_with(out, std::as_bytes(std::span(array.fill)));
    return true;
  }

  const Array& opened(const std::string& path) const {
    const std::lock_guard lock(mutex_);
    if (const auto found = arrays_.find(path); found != arrays_.end()) return found->second;
    Array array = container_->array(path);
    const bool fits = padded_ ? std::ranges::equal(array.shape, model_.shape, std::greater_equal())  //
                              : array.shape == model_.shape;
    if (!fits || array.element != model_.element) {
      fail("{} is {}, and should be {}", quote(path), array_dataset("", array.shape, array.element.name).description,
           array_dataset("", model_.shape, model_.element.name).description);
    }
    return arrays_.emplace(path, std::move(array)).first->second;
  }

 private:
  ContainerPtr container_;
  Array model_;
  bool padded_;
  PathOfView path_of_;
  Shape chunk_ = chunk_shape(model_);
  mutable std::mutex mutex_;
  mutable std::map<std::string, Array> arrays_;
};

}  // namespace

ChunkedArray chunked(const ContainerPtr& container, const Array& array, std::string_view roles) {
  const Element& element = array.element;
  const auto fill = std::as_bytes(std::span(array.fill));
  ChunkedArray result{{element.type, element.big_endian}, {}, {fill.begin(), fill.end()}};
  const auto add_axis = [&](char role, std::int64_t size, std::int64_t chunk) {
    result.array.axes.push_back({role, size});
    result.chunk.push_back(chunk);
  };
  if (element.scalars > 1) add_axis('c', element.scalars, element.scalars);
  const Shape chunk = chunk_shape(array);
  for (std::size_t i = chunk.size(); i-- > 0;) add_axis(roles[i], array.shape[i], chunk[i]);
  result.reader = std::make_shared<DatasetReader>(container, array);
  return result;
}

ChunkedArray stacked(const ContainerPtr& container, const Array& model, const Shape& shape, bool padded,
                     std::int64_t channels, std::int64_t frames, PathOfView path_of) {
  if (model.shape.size() != 3 || model.element.scalars != 1) {
    fail("{} should have three axes, and one number at each place", quote(model.path));
  }
  Array cut = model;
  cut.shape = shape;
  ChunkedArray result = chunked(container, cut, "zyx");
  result.array.axes.insert(result.array.axes.end(), {{'c', channels}, {'t', frames}});
  result.chunk.insert(result.chunk.end(), {1, 1});
  const auto reader = std::make_shared<StackReader>(container, std::move(cut), padded, std::move(path_of));
  reader->opened(model.path);
  result.reader = reader;
  return result;
}

void take_array(Reading& reading, const ContainerPtr& container, const Array& array, std::string_view roles,
                const RowChange& change, bool is_unsigned) {
  ChunkedArray stored = chunked(container, array, roles);
  if (is_unsigned) stored.array.type = as_unsigned(stored.array.type);
  reading.loaded.file_type = is_unsigned ? name_of(stored.array.type) : array.element.name;
  if (array.offset >= 0 && !change) {
    FileStream stream(container->file());
    stream.skip(array.offset, kVoxelData);
    read_array(reading, stream, stored.array);
  } else {
    take_pyramid(reading, {{change ? converted(std::move(stored), change) : std::move(stored)}});
  }
  if (array.element.complex) mark_as_complex(reading);
}

}  // namespace voxloupe::io::hdf5
