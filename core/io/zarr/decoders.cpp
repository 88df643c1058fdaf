#include "core/io/zarr/decoders.hpp"

#include <algorithm>
#include <cstring>

#include "core/io/bytes/byte_order.hpp"
#include "core/io/bytes/text.hpp"
#include "core/io/strided_copy.hpp"

namespace voxloupe::io::zarr {
namespace {

/// Null where the name is that of no compressor.
Decompress decompressor_named(std::string_view name) {
  if (name == "blosc") return decode_blosc;
  if (name == "zstd") return decode_zstd;
  if (name == "gzip" || name == "zlib") return decode_deflate;
  if (name == "bz2" || name == "bzip2") return decode_bzip2;
  if (name == "lzma" || name == "xz") return decode_xz;
  return name == "lz4" ? decode_lz4_sized : nullptr;
}

/// Each value is stored as its difference from the one before.
Decoder delta_decoder(ScalarType type, bool big_endian) {
  return [=](ByteView in, std::span<std::byte> room) {
    const std::span<std::byte> out = room.first(decode_copy(in, room));
    if (big_endian) swap_bytes(out, size_of(type));
    with_type(type, [&]<class T>(T sum) {
      for (std::size_t at = 0; at + sizeof(T) <= out.size(); at += sizeof(T)) {
        T step;
        std::memcpy(&step, &out[at], sizeof step);
        if constexpr (std::is_integral_v<T>) {
          sum = T(std::uint64_t(sum) + std::uint64_t(step));
        } else {
          sum = T(double(sum) + double(step));
        }
        std::memcpy(&out[at], &sum, sizeof sum);
      }
    });
    if (big_endian) swap_bytes(out, size_of(type));
    return out;
  };
}

}  // namespace

Decoder decoder_for(std::string_view name, const Json& configuration, const Array& array) {
  constexpr std::string_view kNumcodecs = "numcodecs.";
  const bool is_zarr3 = name.starts_with(kNumcodecs);
  if (is_zarr3) name.remove_prefix(kNumcodecs.size());
  constexpr int kRawLzma = 3;
  if (name == "lzma" && member(configuration, "format") == kRawLzma) fail("LZMA's raw format is not supported");
  if (const Decompress decompress = decompressor_named(name)) {
    return [decompress](ByteView in, std::span<std::byte> room) { return room.first(decompress(in, room)); };
  }
  if (name == "crc32c" && member(configuration, "location") != "start") {
    return [](ByteView in, std::span<std::byte>) { return without_crc32c(in); };
  }
  if (name == "shuffle") {
    const auto width =
        std::size_t(std::clamp(number_of(member(configuration, "elementsize")).value_or(4), 1.0, 0x1p30));
    return [width](ByteView in, std::span<std::byte> room) { return room.first(decode_shuffle(in, room, width)); };
  }
  const Json& stored_as = member(configuration, "astype");
  const bool keeps_type = stored_as.is_null() || stored_as == member(configuration, "dtype");
  // It takes the bytes to be of its own type, which need not be the array's. In Zarr 3 a later codec orders them.
  const std::string dtype = text_of(member(configuration, "dtype"));
  const std::optional<DataType> type = dtype_from_name(dtype) ? dtype_from_name(dtype) : dtype_from_string(dtype);
  if (name == "delta" && keeps_type && type && type->name == name_of(type->scalar)) {
    return delta_decoder(type->scalar, is_zarr3 ? array.big_endian : dtype.starts_with('>'));
  }
  // These lose digits in writing, and leave nothing to undo.
  if (name == "bitround" || (name == "quantize" && keeps_type))
    return [](ByteView in, std::span<std::byte>) { return in; };
  fail("the codec {} is not supported{}", quote(name), keeps_type ? "" : " with a change of type");
}

// The header is a mode, the number of axes and their sizes, fastest first. A block at the array's edge may be short.
Decoder n5_block_decoder(const Json& compression, const Array& array) {
  const std::string name = text_of(compression.is_object() ? member(compression, "type") : compression);
  const Decompress decompress = name == "raw"   ? decode_copy
                                : name == "lz4" ? decode_lz4_java
                                                : decompressor_named(name);
  if (decompress == nullptr) fail("the compression {} is not supported", quote(name));
  return [decompress, chunk = array.chunk, width = array.type.bytes()](ByteView in, std::span<std::byte> room) {
    const auto mode = take_big_endian<std::uint16_t>(in);
    if (mode > 1 || take_big_endian<std::uint16_t>(in) != chunk.size())
      fail("its header is not that of a block of this array");
    std::vector<Loop> loops;
    std::size_t stored = width;
    std::size_t whole = width;
    for (auto size = chunk.rbegin(); size != chunk.rend(); ++size) {
      const auto count = take_big_endian<std::uint32_t>(in);
      if (count == 0 || count > *size) fail("its header gives a size of {}, where blocks have {}", count, *size);
      loops.push_back({count, std::exchange(stored, stored * count), std::exchange(whole, whole * *size)});
    }
    if (mode == 1) take_bytes(in, 4);  // the number of values
    Bytes short_block(stored == whole ? 0 : stored);
    const std::size_t count = decompress(in, stored == whole ? room : short_block);
    check_decoded(count, stored);
    if (stored != whole) copy_strided(arranged(loops), width, short_block.data(), room.data());
    return room;
  };
}

}  // namespace voxloupe::io::zarr
