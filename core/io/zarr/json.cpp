#include "core/io/zarr/json.hpp"

#include "core/io/bytes/text.hpp"
#include "core/support/error.hpp"

namespace voxloupe::io::zarr {
namespace {

/// Also refuses what is nested so deeply that copying it would overflow the stack.
std::string with_nonfinite_quoted(std::string_view text) {
  constexpr int kDeepest = 200;
  std::string strict;
  bool in_string = false;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (in_string) {
      strict += letter;
      if (letter == '\\' && ++at < text.size()) strict += text[at];
      in_string = letter != '"';
      continue;
    }
    in_string = letter == '"';
    depth += int(letter == '[' || letter == '{') - int(letter == ']' || letter == '}');
    if (depth > kDeepest) fail("its JSON is nested more than {} deep", kDeepest);
    std::string_view bare;
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"})
      bare = text.substr(at).starts_with(word) ? word : bare;
    if (bare.empty()) {
      strict += letter;
    } else {
      strict += fmt::format("\"{}\"", bare);
      at += bare.size() - 1;
    }
  }
  return strict;
}

}  // namespace

Json parse_json(std::string_view text) {
  try {
    return Json::parse(with_nonfinite_quoted(text));
  } catch (const Json::parse_error& error) {
    fail("its JSON is damaged or cut short, at byte {}", error.byte);
  } catch (const Json::exception&) {
    fail("its JSON holds a number that is too large");
  }
}

const Json& member(const Json& object, std::string_view name) {
  static const Json null;
  const auto found = object.find(name);
  return found == object.end() ? null : *found;
}

std::span<const Json> elements(const Json& list) {
  if (!list.is_array()) return {};
  return list.get_ref<const Json::array_t&>();
}

std::string text_of(const Json& value) { return value.is_string() ? value.get<std::string>() : ""; }

std::vector<std::string> texts_of(const Json& list) {
  std::vector<std::string> texts;
  for (const Json& element : elements(list)) texts.push_back(text_of(element));
  return texts;
}

std::optional<double> number_of(const Json& value) {
  return value.is_number() ? std::optional(value.get<double>()) : std::nullopt;
}

std::optional<std::int64_t> integer_of(const Json& value) {
  return value.is_number_integer() ? std::optional(value.get<std::int64_t>()) : std::nullopt;
}

std::optional<std::vector<double>> numbers_of(const Json& list, std::size_t count) {
  std::vector<double> numbers;
  for (const Json& element : elements(list)) {
    if (!element.is_number()) return std::nullopt;
    numbers.push_back(element.get<double>());
  }
  return numbers.size() == count ? std::optional(numbers) : std::nullopt;
}

std::vector<std::int64_t> sizes_of(const Json& list, std::string_view what) {
  constexpr std::size_t kMostAxes = 32;
  const std::optional<std::vector<double>> numbers = numbers_of(list, list.size());
  if (!list.is_array() || !numbers || numbers->size() > kMostAxes) {
    fail("\"{}\" should be a list of at most {} whole numbers", what, kMostAxes);
  }
  std::vector<std::int64_t> sizes;
  for (const double number : *numbers) {
    if (!(number >= 0 && number <= 0x1p53) || number != std::floor(number)) fail("\"{}\" cannot hold {}", what, number);
    sizes.push_back(std::int64_t(number));
  }
  return sizes;
}

}  // namespace voxloupe::io::zarr
