#include "core/io/hdf5/filters.hpp"

#include <lzf.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <memory>

#include "core/io/bytes/byte_order.hpp"
#include "core/support/error.hpp"

namespace voxloupe::io::hdf5 {
namespace {

using Bytes = std::span<std::byte>;

unsigned parameter(const Filter& filter, std::size_t index) {
  return index < filter.parameters.size() ? filter.parameters[index] : 0;
}

// The sums are of big-endian words, modulo 65535. Where they are a multiple of that, but not 0, HDF5 stores 65535.
ByteView without_fletcher32(ByteView in) {
  if (in.size() < 4) fail("it is too short to hold its checksum");
  const ByteView bytes = in.first(in.size() - 4);
  constexpr std::size_t kBatch = 1 << 20;
  const auto reduced = [](std::uint64_t sum) { return sum == 0 ? 0 : (sum - 1) % 65535 + 1; };
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  for (std::size_t at = 0; at < bytes.size(); low = reduced(low), high = reduced(high)) {
    for (const std::size_t end = std::min(at + kBatch, bytes.size()); at < end; at += 2) {
      low += unsigned(bytes[at]) << 8 | (at + 1 < end ? unsigned(bytes[at + 1]) : 0);
      high += low;
    }
  }
  const std::array sums{std::uint16_t(low), std::uint16_t(high)};
  const std::array old_sums{swapped(sums[0]), swapped(sums[1])};  // as HDF5 wrote them before 1.6.3
  const std::byte* stored = &in[bytes.size()];
  if (std::memcmp(stored, sums.data(), 4) != 0 && std::memcmp(stored, old_sums.data(), 4) != 0) {
    fail("it is damaged: its Fletcher-32 checksum is wrong");
  }
  return bytes;
}

std::size_t decode_lzf(ByteView in, Bytes out) {
  const unsigned count =
      in.empty() ? 0 : lzf_decompress(in.data(), in.size(), out.data(), std::min<std::size_t>(out.size(), UINT_MAX));
  if (count == 0) fail("its LZF data are damaged or cut short");
  return count;
}

// A block that LZ4 would not shorten is stored as it is.
std::size_t decode_lz4_blocks(ByteView in, Bytes out) {
  out = room_in(out, take_big_endian<std::uint64_t>(in));
  const std::size_t block = take_big_endian<std::uint32_t>(in);
  for (std::size_t done = 0; done < out.size(); done += block) {
    const Bytes part = out.subspan(done, std::min(block, out.size() - done));
    const ByteView stored = take_bytes(in, take_big_endian<std::uint32_t>(in));
    const auto decode = stored.size() == part.size() ? decode_copy : decode_lz4_block;
    if (decode(stored, part) != part.size()) fail("its LZ4 data are damaged or cut short");
  }
  return out.size();
}

// `in` has a row for each bit of an element, with that bit of all elements. Squares of 8 x 8 bits are transposed.
void gather_bits(ByteView in, Bytes out, std::size_t element_bytes) {
  const std::size_t row = in.size() / element_bytes / 8;
  for (std::size_t byte = 0; byte < element_bytes; ++byte) {
    for (std::size_t column = 0; column < row; ++column) {
      std::uint64_t square = 0;
#pragma GCC unroll 8
      for (std::size_t bit = 0; bit < 8; ++bit) square |= std::uint64_t(in[(byte * 8 + bit) * row + column]) << 8 * bit;
      const auto exchange = [&square](std::uint64_t mask, int distance) {
        const std::uint64_t differing = (square ^ square >> distance) & mask;
        square ^= differing | differing << distance;
      };
      exchange(0x00aa00aa00aa00aa, 7);
      exchange(0x0000cccc0000cccc, 14);
      exchange(0x00000000f0f0f0f0, 28);
#pragma GCC unroll 8
      for (std::size_t i = 0; i < 8; ++i) out[(column * 8 + i) * element_bytes + byte] = std::byte(square >> 8 * i);
    }
  }
}

enum BitshuffleCodec { kNoCodec = 0, kLz4Codec = 2, kZstdCodec = 3 };

// Blocks hold a multiple of 8 elements, and the few that are left over follow as they are.
std::size_t decode_bitshuffle(const Filter& filter, ByteView in, Bytes out) {
  const std::size_t element_bytes = parameter(filter, 2);
  const unsigned codec = parameter(filter, 4);
  const std::size_t octet = 8 * element_bytes;
  if (octet == 0) fail("its bitshuffle filter gives no size of an element");
  std::size_t block = parameter(filter, 3) * element_bytes;
  if (codec == kNoCodec) {
    out = room_in(out, in.size());
  } else {
    out = room_in(out, take_big_endian<std::uint64_t>(in));
    block = take_big_endian<std::uint32_t>(in);
  }
  if (block == 0) block = std::max(8192 / octet * octet, 128 * element_bytes);
  if (block % octet != 0) fail("its bitshuffle data are damaged");

  const std::size_t shuffled = out.size() / octet * octet;
  std::vector<std::byte> buffer(codec == kNoCodec ? 0 : std::min(block, shuffled));
  for (std::size_t done = 0; done < shuffled; done += block) {
    const Bytes part = out.subspan(done, std::min(block, shuffled - done));
    if (codec == kNoCodec) {
      gather_bits(take_bytes(in, part.size()), part, element_bytes);
      continue;
    }
    const Bytes bits(buffer.data(), part.size());
    const auto decode = codec == kLz4Codec ? decode_lz4_block : decode_zstd;
    if (decode(take_bytes(in, take_big_endian<std::uint32_t>(in)), bits) != bits.size()) {
      fail("its bitshuffle data are damaged");
    }
    gather_bits(bits, part, element_bytes);
  }
  return shuffled + decode_copy(take_bytes(in, out.size() - shuffled), out.subspan(shuffled));
}

}  // namespace

bool can_undo(const Filter& filter) {
  if (filter.id == kBitshuffle) {
    const unsigned codec = parameter(filter, 4);
    return codec == kNoCodec || codec == kLz4Codec || codec == kZstdCodec;
  }
  return (filter.id >= kDeflate && filter.id <= kFletcher32) || std::ranges::count(kPluginFilters, filter.id) != 0;
}

std::size_t undo(const Filter& filter, ByteView in, Bytes out) {
  switch (can_undo(filter) ? filter.id : 0) {
    case kDeflate:
      return decode_deflate(in, out);
    case kShuffle:
      return decode_shuffle(in, out, parameter(filter, 0));
    case kFletcher32:
      return decode_copy(without_fletcher32(in), out);
    case kBzip2:
      return decode_bzip2(in, out);
    case kLzf:
      return decode_lzf(in, out);
    case kBlosc:
      return decode_blosc(in, out);
    case kLz4:
      return decode_lz4_blocks(in, out);
    case kBitshuffle:
      return decode_bitshuffle(filter, in, out);
    case kZstd:
      return decode_zstd(in, out);
    default:
      fail("the filter {} is not supported with these settings", filter.id);
  }
}

void decode_chunk(const std::vector<Filter>& filters, std::uint32_t skipped, ByteView in, Bytes out) {
  std::vector<const Filter*> applied;
  for (std::size_t i = 0; i < filters.size() && i < 32; ++i) {
    if ((skipped >> i & 1) == 0) applied.push_back(&filters[i]);
  }
  std::unique_ptr<std::byte[]> between;
  for (; applied.size() > 1; applied.pop_back()) {
    auto next = std::make_unique_for_overwrite<std::byte[]>(room_for(out.size()));
    in = {next.get(), undo(*applied.back(), in, {next.get(), room_for(out.size())})};
    between = std::move(next);
  }
  const std::size_t count = applied.empty() ? decode_copy(in, out) : undo(*applied.front(), in, out);
  check_decoded(count, out.size());
}

}  // namespace voxloupe::io::hdf5
