#include "core/io/formats/vti_blocks.hpp"

#include <lz4.h>
#include <lzma.h>

#include <algorithm>

#include "core/io/bytes/byte_order.hpp"
#include "core/io/bytes/compression.hpp"
#include "core/io/bytes/text.hpp"
#include "core/support/error.hpp"

namespace voxloupe::io {
namespace {

constexpr double kBestBlockRatio = 8000;  // LZMA, the best of the three, reaches about 7,000

/// Fills all of `out`, or returns false.
using Unpack = bool (*)(std::string_view packed, std::span<std::byte> out);

bool unpack_zlib(std::string_view packed, std::span<std::byte> out) {
  const StreamPtr stream = inflated(std::make_shared<ViewStream>(packed));
  const bool whole = stream->read_up_to(out) == out.size();
  stream->finish();
  return whole;
}

bool unpack_lz4(std::string_view packed, std::span<std::byte> out) {
  return std::max(packed.size(), out.size()) <= LZ4_MAX_INPUT_SIZE &&
         LZ4_decompress_safe(packed.data(), reinterpret_cast<char*>(out.data()), int(packed.size()), int(out.size())) ==
             int(out.size());
}

bool unpack_lzma(std::string_view packed, std::span<std::byte> out) {
  std::uint64_t memory_limit = 256 << 20;  // the highest preset needs 65 MB
  std::size_t taken = 0;
  std::size_t given = 0;
  return lzma_stream_buffer_decode(&memory_limit, 0, nullptr, reinterpret_cast<const std::uint8_t*>(packed.data()),
                                   &taken, packed.size(), reinterpret_cast<std::uint8_t*>(out.data()), &given,
                                   out.size()) == LZMA_OK &&
         given == out.size();
}

Unpack unpacker_named(std::string_view name) {
  if (name == "vtkzlibdatacompressor") return unpack_zlib;
  if (name == "vtklz4datacompressor") return unpack_lz4;
  if (name == "vtklzmadatacompressor") return unpack_lzma;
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
      : framed_(std::move(framed)), unpack_(unpacker_named(framing.compressor)), left_(bytes) {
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
      framed_->read(std::as_writable_bytes(std::span(packed_)), "the compressed data");
      const std::size_t size = std::min(block_bytes_, left_);
      if (!block_) block_ = std::make_unique_for_overwrite<std::byte[]>(size);
      ready_ = {block_.get(), size};
      left_ -= size;
      if (!unpack_(packed_, ready_)) fail("the compressed data are damaged");
    }
    const std::size_t count = std::min(out.size(), ready_.size());
    std::copy_n(ready_.begin(), count, out.begin());
    ready_ = ready_.subspan(count);
    return count;
  }

 private:
  StreamPtr framed_;
  Unpack unpack_;
  std::uint64_t left_;
  std::uint64_t block_bytes_ = 0;
  std::vector<std::uint64_t> packed_sizes_;
  std::size_t next_ = 0;
  double most_ = 0;
  std::string packed_;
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
