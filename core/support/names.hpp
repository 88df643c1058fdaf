#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace voxloupe {

// An enumeration that users type or store has a function `names_of(E)` beside it, which lists its names in order.

template <class E>
constexpr std::string_view name_of(E value) {
  return names_of(E{})[static_cast<std::size_t>(value)];
}

template <class E>
constexpr std::optional<E> from_name(std::string_view name) {
  const auto names = names_of(E{});
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == name) return static_cast<E>(i);
  }
  return std::nullopt;
}

}  // namespace voxloupe
