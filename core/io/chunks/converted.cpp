#include "core/io/chunks/converted.hpp"

#include <algorithm>

#include "core/io/bytes/byte_order.hpp"
#include "core/io/voxel_types.hpp"

namespace voxloupe::io {
namespace {

class ConvertingReader final : public ChunkReader {
 public:
  ConvertingReader(ChunkedArray stored, ScalarType type, RowChange change)
      : stored_(std::move(stored)), type_(type), change_(std::move(change)) {}

  bool read(const ChunkIndex& index, std::span<std::byte> out) const override {
    const std::size_t count = out.size() / size_of(type_);
    const std::size_t width = size_of(stored_.array.type);
    std::vector<std::byte> bytes(count * width);
    if (!stored_.reader->read(index, bytes)) fill_with(bytes, stored_.fill);
    if (stored_.array.big_endian) swap_bytes(bytes, width);

    const std::vector<std::int64_t>& chunk = stored_.chunk;
    std::vector<double> row(chunk.front());
    std::vector<std::int64_t> first(chunk.size());
    for (std::size_t at = 0; at < count; at += row.size()) {
      for (std::size_t i = 0, rest = at; i < chunk.size(); rest /= chunk[i++]) {
        first[i] = index[i] * chunk[i] + std::int64_t(rest % chunk[i]);
      }
      with_type(stored_.array.type, [&]<class T>(T) {
        std::copy_n(reinterpret_cast<const T*>(bytes.data()) + at, row.size(), row.begin());
      });
      change_(first, row);
      if (type_ == ScalarType::F32) {
        std::ranges::copy(row, reinterpret_cast<float*>(out.data()) + at);
      } else {
        std::ranges::copy(row, reinterpret_cast<double*>(out.data()) + at);
      }
    }
    return true;
  }

  bool has_latency() const override { return stored_.reader->has_latency(); }
  void prefetch(const ChunkIndex& index) const override { stored_.reader->prefetch(index); }

 private:
  ChunkedArray stored_;
  ScalarType type_;
  RowChange change_;
};

}  // namespace

ChunkedArray converted(ChunkedArray array, RowChange change) {
  ChunkedArray result{{float_type_for(array.array.type), false, array.array.axes}, array.chunk};
  result.reader = std::make_shared<ConvertingReader>(std::move(array), result.array.type, std::move(change));
  return result;
}

}  // namespace voxloupe::io
