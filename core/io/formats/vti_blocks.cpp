#include "core/io/formats/vti_blocks.hpp"

#include <algorithm>

#include "core/io/bytes/byte_order.hpp"
#include "core/io/bytes/text.hpp"
#include "core/io/chunks/codecs.hpp"
#include "core/io/reader.hpp"

namespace voxloupe::io {
namespace {

constexpr double kBestBlockRatio = 8000;  // LZMA, the best of the three, reaches about 7,000

Decompress vtk_decompressor(std::string_view name) {
  if (name == "vtkzlibdatacompressor") return decode_deflate;
  if (name == "vtklz4datacompressor") return decode_lz4_block;
  if (name == "vtklzmadatacompressor") return decode_xz;
  fail("the compressor {} is not supported", quote(name));
}

std::uint64_t read_size(Stream& stream, const VtiFraming& framing) {
  const auto read = [&]<class T>(T) {
    const T size = stream.read_value<T>("the sizes of the voxel data");
    return std::uint64_t(framing.big_endian ? swapped(size) : size);
  };
  return framing.wide_sizes ? read(std::uint64_t{}) : read(std::uint32_t{});
}

void expect_size(double stored, std::uint64_t bytes) {
  if (stored != double(bytes)) fail("the array holds {:.0f} bytes, but its extent and type take {}", stored, bytes);
}

class BlockStream final : public Stream {
 public:
  BlockStream(StreamPtr framed, const VtiFraming& framing, std::uint64_t bytes)
      : framed_(std::move(framed)), decompress_(vtk_decompressor(framing.compressor)), left_(bytes) {
    const std::uint64_t count = read_size(*framed_, framing);
    block_bytes_ = read_size(*framed_, framing);
    const std::uint64_t last = read_size(*framed_, framing);  // 0 for a whole block
    if (count == 0 || last > block_bytes_) fail("the sizes of the compressed blocks are damaged");
    expect_size(double(count - 1) * double(block_bytes_) + double(last > 0 ? last : block_bytes_), bytes);
    double total = 0;
    while (packed_sizes_.size() < count) total += double(packed_sizes_.emplace_back(read_size(*framed_, framing)));
    if (total > framed_->most()) fail("the file is cut short: it ends inside the compressed data");
    most_ = total * kBestBlockRatio;
  }

  double most() const override { return most_; }

  std::size_t read_some(std::span<std::byte> out) override {
    if (ready_.empty()) {
      if (left_ == 0 || next_ == packed_sizes_.size()) return 0;
      packed_.resize(packed_sizes_[next_++]);
      framed_->read(packed_, "the compressed data");
      const std::size_t size = std::min(block_bytes_, left_);
      if (!block_) block_ = std::make_unique_for_overwrite<std::byte[]>(size);
      ready_ = {block_.get(), size};
      left_ -= size;
      naming("a compressed block", [&] { check_decoded(decompress_(packed_, ready_), size); });
    }
    const std::size_t count = std::min(out.size(), ready_.size());
    std::copy_n(ready_.begin(), count, out.begin());
    ready_ = ready_.subspan(count);
    return count;
  }

 private:
  StreamPtr framed_;
  Decompress decompress_;
  std::uint64_t left_;
  std::uint64_t block_bytes_ = 0;
  std::vector<std::uint64_t> packed_sizes_;
  std::size_t next_ = 0;
  double most_ = 0;
  std::vector<std::byte> packed_;
  std::unique_ptr<std::byte[]> block_;
  std::span<std::byte> ready_;
};

}  // namespace

StreamPtr unframed(StreamPtr framed, const VtiFraming& framing, std::uint64_t bytes) {
  if (!framing.compressor.empty()) return std::make_shared<BlockStream>(std::move(framed), framing, bytes);
  // Sizes of 32 bits wrap in arrays of over 4 GB.
  expect_size(double(read_size(*framed, framing)), framing.wide_sizes ? bytes : std::uint32_t(bytes));
  return framed;
}

}  // namespace voxloupe::io
