#include "core/io/bytes/byte_order.hpp"

#include <cstdint>
#include <cstring>

namespace voxloupe::io {
namespace {

template <class T, class Swap>
void swap_each(std::span<std::byte> scalars, Swap swap) {
  for (std::size_t at = 0; at + sizeof(T) <= scalars.size(); at += sizeof(T)) {
    T value;
    std::memcpy(&value, &scalars[at], sizeof value);
    value = swap(value);
    std::memcpy(&scalars[at], &value, sizeof value);
  }
}

}  // namespace

void swap_bytes(std::span<std::byte> scalars, std::size_t width) {
  if (width == 2) swap_each<std::uint16_t>(scalars, [](auto value) { return __builtin_bswap16(value); });
  if (width == 4) swap_each<std::uint32_t>(scalars, [](auto value) { return __builtin_bswap32(value); });
  if (width == 8) swap_each<std::uint64_t>(scalars, [](auto value) { return __builtin_bswap64(value); });
}

}  // namespace voxloupe::io
