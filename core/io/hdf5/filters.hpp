// The HDF5 filters that are undone without the library and without plug-ins. Any thread may call these.
#pragma once

#include <array>

#include "core/io/chunks/codecs.hpp"
#include "core/io/hdf5/protocol.hpp"

namespace voxloupe::io::hdf5 {

/// The numbers that The HDF Group has registered.
enum FilterId {
  kDeflate = 1,
  kShuffle = 2,
  kFletcher32 = 3,
  kBzip2 = 307,
  kLzf = 32000,
  kBlosc = 32001,
  kLz4 = 32004,
  kBitshuffle = 32008,
  kZstd = 32015,
};

inline constexpr std::array kPluginFilters{kBzip2, kLzf, kBlosc, kLz4, kBitshuffle, kZstd};

bool can_undo(const Filter& filter);

/// The most that a chunk of `bytes` takes between two filters.
constexpr std::size_t room_for(std::size_t bytes) { return bytes + bytes / 8 + 4096; }

/// Returns how many bytes it wrote. Throws Error where `in` is damaged, or holds more than `out` can.
std::size_t undo(const Filter& filter, ByteView in, std::span<std::byte> out);

/// Undoes all filters but those whose bits are set in `skipped`, and fills `out` exactly.
void decode_chunk(const std::vector<Filter>& filters, std::uint32_t skipped, ByteView in, std::span<std::byte> out);

}  // namespace voxloupe::io::hdf5
