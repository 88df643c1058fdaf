#include "core/io/numpy_types.hpp"

#include <algorithm>

#include "core/io/bytes/text.hpp"
#include "core/support/error.hpp"

namespace voxloupe::io {
namespace {

std::optional<DataType> dtype_of_kind(char kind, std::int64_t bits) {
  const std::string name = fmt::format("{}{}", kind, bits);
  if (name == "b8") return DataType{ScalarType::U8, false, name};
  if (name == "c64" || name == "c128") return DataType{bits == 64 ? ScalarType::F32 : ScalarType::F64, true, name};
  const std::optional<ScalarType> scalar = from_name<ScalarType>(name);
  return scalar ? std::optional(DataType{*scalar, false, name}) : std::nullopt;
}

}  // namespace

std::optional<DataType> dtype_from_string(std::string_view text) {
  const std::string_view code = trim(text, "<>|=");
  if (code == "?") return dtype_of_kind('b', 8);
  if (code.empty() || code.size() > 3) return std::nullopt;
  return dtype_of_kind(code[0], 8 * to_integer(code.substr(1)).value_or(0));
}

std::optional<DataType> dtype_from_name(std::string_view name) {
  if (name == "bool") return dtype_of_kind('b', 8);
  const std::size_t digits = std::min(name.find_first_of("0123456789"), name.size());
  if (!is_one_of(name.substr(0, digits), {"int", "uint", "float", "complex"})) return std::nullopt;
  return dtype_of_kind(name[0], to_integer(name.substr(digits)).value_or(0));
}

void refuse_dtype(std::string_view text, bool has_fields) {
  if (has_fields) fail("the array has named fields; save one field as an array of its own");
  fail("the array's type {} is not a supported kind of number", quote(text));
}

std::string dtype_string(ScalarType scalar, bool complex) {
  const std::size_t bytes = DataType{scalar, complex}.bytes();
  return fmt::format("{}{}{}", bytes > 1 ? '<' : '|', complex ? 'c' : name_of(scalar)[0], bytes);
}

}  // namespace voxloupe::io
