#include "core/io/voxel_types.hpp"

#include <algorithm>

#include "core/io/bytes/text.hpp"
#include "core/support/error.hpp"

namespace voxloupe::io {

std::optional<ScalarType> type_named(std::string_view name) {
  // Keywords, in the order of ScalarType.
  constexpr std::array kSpellings{
      "u8 uint8 uint8t uchar unsignedchar ubyte",
      "i8 int8 int8t char signedchar",
      "u16 uint16 uint16t ushort unsignedshort unsignedshortint",
      "i16 int16 int16t short shortint signedshort signedshortint",
      "f16 float16 half",
      "f32 float32 float",
      "u32 uint32 uint32t uint unsignedint",
      "i32 int32 int32t int signedint",
      "u64 uint64 uint64t ulonglong unsignedlonglong unsignedlonglongint unsignedlong vtktypeuint64",
      "i64 int64 int64t longlong longlongint signedlonglong signedlonglongint long vtktypeint64",
      "f64 float64 double",
  };
  static_assert(kSpellings.size() == names_of(ScalarType{}).size());
  const std::string word = keyword(name);
  for (std::size_t i = 0; i < kSpellings.size(); ++i) {
    if (std::ranges::count(split(kSpellings[i]), word) > 0) return ScalarType(i);
  }
  return std::nullopt;
}

ScalarType voxel_type_named(std::string_view name) {
  const std::optional<ScalarType> type = type_named(name);
  if (!type) fail("the voxel type {} is not supported", quote(name));
  return *type;
}

ScalarType as_unsigned(ScalarType type) {
  return is_integer(type) ? *from_name<ScalarType>(fmt::format("u{}", 8 * size_of(type))) : type;
}

ScalarType float_type_for(ScalarType type) {
  return size_of(type) <= 2 || type == ScalarType::F32 ? ScalarType::F32 : ScalarType::F64;
}

}  // namespace voxloupe::io
