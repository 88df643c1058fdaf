#include "core/io/zarr/data_type.hpp"

#include <charconv>
#include <cstring>

#include "core/io/bytes/byte_order.hpp"
#include "core/io/bytes/text.hpp"

namespace voxloupe::io::zarr {
namespace {

/// "u16" for both "<u2" and "uint16".
std::string short_type_name(const std::string& name, Dialect dialect) {
  if (dialect == Dialect::Zarr2) {
    const std::string_view code = trim(name, "<>|=");
    if (code.empty() || code.size() > 3) return "";
    return fmt::format("{}{}", code[0], 8 * to_integer(code.substr(1)).value_or(0));
  }
  if (name == "bool") return "b8";
  const std::size_t digits = std::min(name.find_first_of("0123456789"), name.size());
  return is_one_of(name.substr(0, digits), {"int", "uint", "float", "complex"}) ? name[0] + name.substr(digits) : "";
}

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
  const std::string full = text_of(given.is_object() ? member(given, "name") : given);
  const std::string name = short_type_name(full, node.dialect);
  if (name == "b8") return {ScalarType::U8, false, name};
  if (name == "c64" || name == "c128") return {name == "c64" ? ScalarType::F32 : ScalarType::F64, true, name};
  if (const auto scalar = from_name<ScalarType>(name)) return {*scalar, false, name};
  if (given.is_array()) fail("the array has named fields; save one field as an array of its own");
  fail("the array's type {} is not a supported kind of number", quote(full));
}

std::optional<ScalarType> numpy_scalar(const std::string& name) {
  const std::string coded = short_type_name(name, Dialect::Zarr2);
  return from_name<ScalarType>(coded.empty() ? short_type_name(name, Dialect::Zarr3) : coded);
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
