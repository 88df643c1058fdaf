#include "core/io/zarr/data_type.hpp"

#include <charconv>
#include <cstring>

#include "core/io/bytes/byte_order.hpp"
#include "core/io/bytes/text.hpp"

namespace voxloupe::io::zarr {
namespace {

template <class T>
std::optional<T> fill_scalar(const Json& fill) {
  const std::string word = text_of(fill);
  if (word.starts_with("0x")) {
    std::uint64_t bits = 0;
    if (std::from_chars(&word[2], word.data() + word.size(), bits, 16).ec != std::errc()) return std::nullopt;
    std::array<std::byte, sizeof(T)> bytes{};
    std::memcpy(bytes.data(), &bits, sizeof(T));
    return std::bit_cast<T>(bytes);
  }
  std::optional<double> value = fill.is_string() ? to_real(word) : number_of(fill);
  if (fill.is_null() || fill.is_boolean()) value = fill == true ? 1 : 0;
  if (!value) return std::nullopt;
  if constexpr (std::is_integral_v<T>) {
    // A double would round a 64-bit label.
    if (fill.is_number_unsigned()) return T(fill.get<std::uint64_t>());
    if (fill.is_number_integer()) return T(fill.get<std::int64_t>());
    if (!(std::abs(*value) < 0x1p63)) return std::nullopt;
    return T(std::int64_t(*value));
  } else {
    return T(*value);
  }
}

}  // namespace

DataType data_type_of(const Node& node) {
  constexpr std::array kMembers{"dtype", "data_type", "dataType"};
  const Json& given = member(node.metadata, kMembers[int(node.dialect)]);
  const std::string text = text_of(given.is_object() ? member(given, "name") : given);
  const std::optional<DataType> type = node.dialect == Dialect::Zarr2 ? dtype_from_string(text) : dtype_from_name(text);
  if (!type) refuse_dtype(text, given.is_array());
  return *type;
}

Bytes fill_bytes(const Json& fill, const DataType& type, bool big_endian) {
  const bool paired = type.complex && fill.is_array() && fill.size() == 2;
  Bytes bytes(type.bytes());
  with_type(type.scalar, [&]<class T>(T) {
    for (std::size_t part = 0; part < (paired ? 2 : 1); ++part) {
      const std::optional<T> value = fill_scalar<T>(paired ? fill[part] : fill);
      if (!value) fail("the fill value is not one of {}", type.name);
      std::memcpy(&bytes[part * sizeof(T)], &*value, sizeof(T));
    }
  });
  if (big_endian) swap_bytes(bytes, size_of(type.scalar));
  return bytes;
}

}  // namespace voxloupe::io::zarr
