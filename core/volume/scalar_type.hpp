#pragma once

#include <cstdint>
#include <type_traits>

#include "core/support/half.hpp"
#include "core/support/names.hpp"
#include "voxloupe/types.hpp"

namespace voxloupe {

constexpr auto names_of(ScalarType) {
  return std::array{"u8", "i8", "u16", "i16", "f16", "f32", "u32", "i32", "u64", "i64", "f64"};
}

/// Calls `function` with a zero of the C++ type that `type` stands for.
template <class Function>
decltype(auto) with_type(ScalarType type, Function&& function) {
  // clang-format off
  switch (type) {
    case ScalarType::U8: return function(std::uint8_t{});
    case ScalarType::I8: return function(std::int8_t{});
    case ScalarType::U16: return function(std::uint16_t{});
    case ScalarType::I16: return function(std::int16_t{});
    case ScalarType::F16: return function(Half{});
    case ScalarType::F32: return function(float{});
    case ScalarType::U32: return function(std::uint32_t{});
    case ScalarType::I32: return function(std::int32_t{});
    case ScalarType::U64: return function(std::uint64_t{});
    case ScalarType::I64: return function(std::int64_t{});
    case ScalarType::F64: break;
  }
  // clang-format on
  return function(double{});
}

inline std::size_t size_of(ScalarType type) {
  return with_type(type, [](auto zero) { return sizeof(zero); });
}

constexpr bool is_integer(ScalarType type) {
  return type != ScalarType::F16 && type != ScalarType::F32 && type != ScalarType::F64;
}

}  // namespace voxloupe
