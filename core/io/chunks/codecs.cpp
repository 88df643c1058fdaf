#include "core/io/chunks/codecs.hpp"

#include <blosc.h>
#include <isa-l/crc.h>
#include <lz4.h>
#include <lzma.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdint>
#include <cstring>

#include "core/io/bytes/compression.hpp"
#include "core/io/strided_copy.hpp"
#include "core/support/error.hpp"

namespace voxloupe::io {
namespace {

[[noreturn]] void fail_too_long(std::size_t room) { fail("it holds more than the {} bytes that it should", room); }
[[noreturn]] void fail_damaged(std::string_view codec) { fail("its {} data are damaged or cut short", codec); }

std::string_view as_text(ByteView bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

std::uint32_t little_endian_at(ByteView bytes, std::size_t offset) {
  std::uint32_t value = 0;
  std::memcpy(&value, &bytes[offset], sizeof value);
  return value;
}

// Reading past the end is what makes a stream verify its checksum.
std::size_t read_to_end(Stream& stream, std::span<std::byte> out) {
  const std::size_t count = stream.read_up_to(out);
  std::byte further{};
  if (stream.read_some({&further, 1}) != 0) fail_too_long(out.size());
  return count;
}

std::uint32_t crc32c(ByteView bytes) {
  std::uint32_t crc = ~0U;
  while (!bytes.empty()) {
    const std::size_t count = std::min<std::size_t>(bytes.size(), 1 << 30);
    crc = crc32_iscsi(reinterpret_cast<unsigned char*>(const_cast<std::byte*>(bytes.data())), int(count), crc);
    bytes = bytes.subspan(count);
  }
  return ~crc;
}

}  // namespace

ByteView take_bytes(ByteView& in, std::size_t count) {
  if (count > in.size()) fail("its data are damaged or cut short");
  return std::exchange(in, in.subspan(count)).first(count);
}

std::span<std::byte> room_in(std::span<std::byte> out, std::size_t length) {
  if (length > out.size()) fail_too_long(out.size());
  return out.first(length);
}

void check_decoded(std::size_t count, std::size_t expected) {
  if (count != expected) fail("it holds {} bytes, and should hold {}", count, expected);
}

std::size_t decode_blosc(ByteView in, std::span<std::byte> out) {
  std::size_t length = 0;
  if (blosc_cbuffer_validate(in.data(), in.size(), &length) != 0) fail_damaged("Blosc");
  const int count = blosc_decompress_ctx(in.data(), room_in(out, length).data(), length, 1);
  if (count < 0 || std::size_t(count) != length) fail_damaged("Blosc");
  return length;
}

std::size_t decode_zstd(ByteView in, std::span<std::byte> out) {
  const std::size_t count = ZSTD_decompress(out.data(), out.size(), in.data(), in.size());
  if (ZSTD_getErrorCode(count) == ZSTD_error_memory_allocation) throw std::bad_alloc();
  if (ZSTD_getErrorCode(count) == ZSTD_error_dstSize_tooSmall) fail_too_long(out.size());
  if (ZSTD_isError(count) != 0) fail_damaged("zstd");
  return count;
}

std::size_t decode_deflate(ByteView in, std::span<std::byte> out) {
  return read_to_end(*inflated(std::make_shared<ViewStream>(as_text(in))), out);
}

std::size_t decode_bzip2(ByteView in, std::span<std::byte> out) {
  return read_to_end(*bunzipped(std::make_shared<ViewStream>(as_text(in))), out);
}

std::size_t decode_xz(ByteView in, std::span<std::byte> out) {
  constexpr std::uint64_t kMostMemory = 256 << 20;  // the strongest preset takes 65 MB
  lzma_stream stream = LZMA_STREAM_INIT;
  if (lzma_auto_decoder(&stream, kMostMemory, LZMA_CONCATENATED) != LZMA_OK) throw std::bad_alloc();
  stream.next_in = reinterpret_cast<const std::uint8_t*>(in.data());
  stream.avail_in = in.size();
  stream.next_out = reinterpret_cast<std::uint8_t*>(out.data());
  stream.avail_out = out.size();
  lzma_ret status = LZMA_OK;
  while (status == LZMA_OK) status = lzma_code(&stream, LZMA_FINISH);
  const std::size_t count = stream.total_out;
  const bool full = stream.avail_out == 0 && stream.avail_in != 0;
  lzma_end(&stream);
  if (status == LZMA_BUF_ERROR && full) fail_too_long(out.size());
  if (status != LZMA_STREAM_END) fail_damaged("xz");
  return count;
}

std::size_t decode_lz4_block(ByteView in, std::span<std::byte> out) {
  if (in.size() > INT_MAX) fail_damaged("LZ4");
  const int count = LZ4_decompress_safe(as_text(in).data(), reinterpret_cast<char*>(out.data()), int(in.size()),
                                        int(std::min<std::size_t>(out.size(), INT_MAX)));
  if (count < 0) fail_damaged("LZ4");
  return count;
}

std::size_t decode_lz4_sized(ByteView in, std::span<std::byte> out) {
  if (in.size() < 4) fail_damaged("LZ4");
  const std::size_t length = little_endian_at(in, 0);
  if (decode_lz4_block(in.subspan(4), room_in(out, length)) != length) fail_damaged("LZ4");
  return length;
}

// A block's header is the magic, the method, the stored and the decoded length, and a hash. An empty block is the last.
std::size_t decode_lz4_java(ByteView in, std::span<std::byte> out) {
  constexpr std::size_t kHeaderBytes = 21;
  constexpr std::byte kUncompressed{0x10};
  for (std::size_t done = 0;;) {
    if (in.empty()) return done;
    if (in.size() < kHeaderBytes || !as_text(in).starts_with("LZ4Block")) fail_damaged("LZ4");
    const auto decode = (in[8] & std::byte{0xf0}) == kUncompressed ? decode_copy : decode_lz4_block;
    const std::size_t stored = little_endian_at(in, 9);
    const std::size_t length = little_endian_at(in, 13);
    in = in.subspan(kHeaderBytes);
    if (length == 0) return done;
    if (length > out.size() - done) fail_too_long(out.size());
    if (stored > in.size() || decode(in.first(stored), out.subspan(done, length)) != length) fail_damaged("LZ4");
    in = in.subspan(stored);
    done += length;
  }
}

std::size_t decode_shuffle(ByteView in, std::span<std::byte> out, std::size_t element_bytes) {
  if (element_bytes <= 1 || in.size() < element_bytes) return decode_copy(in, out);
  out = room_in(out, in.size());
  const std::size_t count = in.size() / element_bytes;
  // A few elements at a time, so that their places stay in the cache from one byte to the next.
  constexpr std::size_t kBatch = 2048;
  for (std::size_t first = 0; first < count; first += kBatch) {
    const std::array loops{Loop{element_bytes, count, 1}, Loop{std::min(kBatch, count - first), 1, element_bytes}};
    copy_strided(loops, 1, &in[first], &out[first * element_bytes]);
  }
  decode_copy(in.subspan(count * element_bytes), out.subspan(count * element_bytes));
  return in.size();
}

std::size_t decode_copy(ByteView in, std::span<std::byte> out) {
  std::ranges::copy(in, room_in(out, in.size()).begin());
  return in.size();
}

ByteView without_crc32c(ByteView in) {
  if (in.size() < 4) fail("it is too short to hold its checksum");
  const ByteView bytes = in.first(in.size() - 4);
  if (crc32c(bytes) != little_endian_at(in, bytes.size())) fail("it is damaged: its CRC-32C checksum is wrong");
  return bytes;
}

std::vector<std::byte> encode_blosc(ByteView in, std::size_t element_bytes, int level) {
  std::vector<std::byte> out(in.size() + BLOSC_MAX_OVERHEAD);
  const int count = blosc_compress_ctx(level, BLOSC_SHUFFLE, element_bytes, in.size(), in.data(), out.data(),
                                       out.size(), "zstd", 0, 1);
  if (count <= 0) fail("Blosc could not compress a chunk");
  out.resize(count);
  return out;
}

}  // namespace voxloupe::io
