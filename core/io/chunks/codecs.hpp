// What chunks are compressed and checked with. Any thread may call these.
#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <vector>

#include "core/io/bytes/byte_order.hpp"

namespace voxloupe::io {

using ByteView = std::span<const std::byte>;

/// Cuts `count` bytes off the front of `in`. Throws Error where it has fewer.
ByteView take_bytes(ByteView& in, std::size_t count);

template <class T>
T take_big_endian(ByteView& in) {
  T value;
  std::memcpy(&value, take_bytes(in, sizeof value).data(), sizeof value);
  return swapped(value);
}

/// The first `length` bytes of `out`, where a chunk claims to hold that many. Throws Error where it has fewer.
std::span<std::byte> room_in(std::span<std::byte> out, std::size_t length);

/// Throws Error unless a chunk has decoded to the `expected` count of bytes.
void check_decoded(std::size_t count, std::size_t expected);

// Each `decode_*` returns how many bytes it wrote. It throws Error where `in` is damaged, or holds more than `out` can.

using Decompress = std::size_t (*)(ByteView in, std::span<std::byte> out);

std::size_t decode_blosc(ByteView in, std::span<std::byte> out);
std::size_t decode_zstd(ByteView in, std::span<std::byte> out);
/// Takes both zlib and gzip.
std::size_t decode_deflate(ByteView in, std::span<std::byte> out);
std::size_t decode_bzip2(ByteView in, std::span<std::byte> out);
/// Takes the older .lzma format too.
std::size_t decode_xz(ByteView in, std::span<std::byte> out);
/// One block, with no header.
std::size_t decode_lz4_block(ByteView in, std::span<std::byte> out);
/// A block after its decoded length, as numcodecs writes it.
std::size_t decode_lz4_sized(ByteView in, std::span<std::byte> out);
/// The blocks of lz4-java's LZ4BlockOutputStream, as N5 writes them.
std::size_t decode_lz4_java(ByteView in, std::span<std::byte> out);
/// Undoes the shuffle that puts the first bytes of all elements first. Bytes after the last element stay as they are.
std::size_t decode_shuffle(ByteView in, std::span<std::byte> out, std::size_t element_bytes);
std::size_t decode_copy(ByteView in, std::span<std::byte> out);

/// The bytes before the little-endian CRC-32C that ends them. Throws Error where it is wrong.
ByteView without_crc32c(ByteView in);

/// Blosc with zstd inside, after a shuffle of elements of `element_bytes`.
std::vector<std::byte> encode_blosc(ByteView in, std::size_t element_bytes, int level);

}  // namespace voxloupe::io
