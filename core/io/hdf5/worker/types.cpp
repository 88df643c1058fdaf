#include <array>
#include <bit>

#include "core/io/bytes/text.hpp"
#include "core/io/hdf5/worker/describe.hpp"
#include "core/support/letters.hpp"

namespace voxloupe::io::hdf5 {
namespace {

ElementType scalar_like(const Id& stored, char kind, std::size_t bytes, const Id& type) {
  const std::string name = fmt::format("{}{}", kind, 8 * bytes);
  const bool big_endian = bytes > 1 && H5Tget_order(stored) == H5T_ORDER_BE;
  if (big_endian) checked(H5Tset_order(type, H5T_ORDER_BE));
  return {{*from_name<ScalarType>(name), big_endian, 1, false, name}, type};
}

ElementType integer_type(const Id& stored) {
  const std::size_t bytes = std::bit_ceil(std::min<std::size_t>(H5Tget_size(stored), 8));
  const std::array sized{H5T_STD_U8LE, H5T_STD_U16LE, H5T_STD_U32LE, H5T_STD_U64LE};
  const Id type(H5Tcopy(sized.at(std::countr_zero(bytes))));
  const bool is_signed = H5Tget_class(stored) == H5T_INTEGER && H5Tget_sign(stored) == H5T_SGN_2;
  if (is_signed) checked(H5Tset_sign(type, H5T_SGN_2));
  return scalar_like(stored, is_signed ? 'i' : 'u', bytes, type);
}

// The library converts other floats, such as bfloat16 and long double.
ElementType float_type(const Id& stored) {
  const Id half(H5Tcopy(H5T_IEEE_F32LE));
  checked(H5Tset_fields(half, 15, 10, 5, 0, 10));
  checked(H5Tset_size(half, 2));
  checked(H5Tset_ebias(half, 15));
  if (ElementType as_half = scalar_like(stored, 'f', 2, half); H5Tequal(as_half.type, stored) > 0) return as_half;
  const bool wide = H5Tget_size(stored) > 4;
  return scalar_like(stored, 'f', wide ? 8 : 4, Id(H5Tcopy(wide ? H5T_IEEE_F64LE : H5T_IEEE_F32LE)));
}

std::string member_name(const Id& type, unsigned index) {
  char* text = H5Tget_member_name(type, index);
  std::string name = text == nullptr ? "" : text;
  H5free_memory(text);
  return name;
}

// An enumeration's numbers, and a bit field's bits, are taken as they are. h5py's booleans are an enumeration.
std::optional<ElementType> coded_type(const Id& stored, bool enumeration) {
  ElementType plain = enumeration ? integer_type(Id(H5Tget_super(stored))) : integer_type(stored);
  if (plain.element.bytes() != H5Tget_size(stored)) return std::nullopt;
  if (enumeration && plain.element.bytes() == 1 && H5Tget_nmembers(stored) == 2 && member_name(stored, 0) == "FALSE") {
    plain.element = {.name = "b8"};
  }
  return ElementType{plain.element, stored};
}

std::optional<ElementType> complex_type(const Id& stored) {
  if (H5Tget_nmembers(stored) != 2) return std::nullopt;
  std::array names{member_name(stored, 0), member_name(stored, 1)};
  if (lower_case(names[0]).starts_with('i')) std::swap(names[0], names[1]);
  if (!is_one_of(lower_case(names[0] + ' ' + names[1]), {"r i", "re im", "real imag", "real imaginary"})) return {};
  std::optional<ElementType> part = element_type(Id(H5Tget_member_type(stored, 0)));
  if (!part || part->element.scalars != 1) return std::nullopt;
  const std::size_t bytes = part->element.bytes();
  const Id type(H5Tcreate(H5T_COMPOUND, 2 * bytes));
  for (std::size_t i = 0; i < 2; ++i) checked(H5Tinsert(type, names[i].c_str(), i * bytes, part->type));
  const std::string name = is_integer(part->element.type) ? part->element.name : fmt::format("c{}", 16 * bytes);
  return ElementType{{part->element.type, part->element.big_endian, 2, true, name}, type};
}

std::optional<ElementType> array_type(const Id& stored) {
  constexpr double kMostScalars = 1 << 16;
  std::optional<ElementType> part = element_type(Id(H5Tget_super(stored)));
  if (!part) return std::nullopt;
  std::vector<hsize_t> sizes(checked(H5Tget_array_ndims(stored)));
  checked(H5Tget_array_dims2(stored, sizes.data()));
  double scalars = part->element.scalars;
  for (const hsize_t size : sizes) scalars *= double(size);
  if (scalars < 1 || scalars > kMostScalars) return std::nullopt;
  part->element.scalars = int(scalars);
  return ElementType{part->element, Id(H5Tarray_create2(part->type, sizes.size(), sizes.data()))};
}

}  // namespace

std::optional<ElementType> element_type(const Id& stored) {
  switch (H5Tget_class(stored)) {
    case H5T_INTEGER:
      return integer_type(stored);
    case H5T_FLOAT:
      return float_type(stored);
    case H5T_ENUM:
      return coded_type(stored, true);
    case H5T_BITFIELD:
      return coded_type(stored, false);
    case H5T_COMPOUND:
      return complex_type(stored);
    case H5T_ARRAY:
      return array_type(stored);
    default:
      return std::nullopt;
  }
}

}  // namespace voxloupe::io::hdf5
