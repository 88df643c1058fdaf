#pragma once

// The values of flags. Each of these throws a UsageError that says what was expected.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <string_view>
#include <vector>

#include "core/io/bytes/text.hpp"
#include "core/scene/transfer_function.hpp"
#include "core/support/letters.hpp"
#include "core/support/names.hpp"
#include "viewer/cli/command.hpp"

namespace voxloupe {

/// The parts between separators, without the spaces around them.
std::vector<std::string_view> split(std::string_view text, char separator);

/// Finite, and within what a float holds.
double parse_number(std::string_view text);
double parse_number(std::string_view text, double least, double most);
std::int64_t parse_integer(std::string_view text, std::int64_t least, std::int64_t most = INT32_MAX);
std::vector<double> parse_numbers(std::string_view text, std::size_t count);
glm::dvec3 parse_vector(std::string_view text);
/// WxH, each from 1 to `most`. `expected` describes that form in the error.
glm::ivec2 parse_size(std::string_view text, int most, const char* expected);
/// #rrggbb
glm::vec3 parse_color(std::string_view text);
/// A number with K, M, G or T, in powers of 1024.
std::size_t parse_bytes(std::string_view text);
/// N,...
std::vector<std::int64_t> parse_label_list(std::string_view text);
/// V:#rrggbb:A,...
TransferFunction parse_transfer(std::string_view text);

inline auto number_within(double least, double most) {
  return [=](std::string_view text) { return parse_number(text, least, most); };
}

template <class E>
std::string choices(std::string_view separator = "|") {
  return fmt::format("{}", fmt::join(names_of(E{}), separator));
}

template <class E>
E parse_choice(std::string_view text) {
  const std::optional<E> value = from_name<E>(lower_case(text) == "normalised" ? "normalized" : lower_case(text));
  if (!value) misuse("expected one of {}", choices<E>(", "));
  return *value;
}

}  // namespace voxloupe
