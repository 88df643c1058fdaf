#include "core/io/bytes/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/support/error.hpp"
#include "core/support/letters.hpp"

namespace voxloupe::io {
namespace {

constexpr std::string_view kListSeparators = " \t\r\n,;";

template <class T>
std::optional<T> to_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc() || end != word.data() + word.size()) return std::nullopt;
  return value;
}

void expect_count(std::size_t found, std::size_t count, std::string_view text, std::string_view what) {
  if (found != count) fail("{} should be {} numbers, but is {}", what, count, quote(text));
}

}  // namespace

std::string_view trim(std::string_view text, std::string_view padding) {
  const std::size_t begin = text.find_first_not_of(padding);
  return begin == std::string_view::npos ? "" : text.substr(begin, text.find_last_not_of(padding) + 1 - begin);
}

std::string_view without_bom(std::string_view text) { return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0); }

std::string keyword(std::string_view text) {
  std::string word = lower_case(text);
  std::erase_if(word, [](char c) { return c == '_' || c == '-' || kSpace.find(c) != std::string_view::npos; });
  return word;
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (std::size_t begin = text.find_first_not_of(separators); begin != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, begin);
    parts.push_back(text.substr(begin, end - begin));
    begin = text.find_first_not_of(separators, end);
  }
  return parts;
}

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  std::string shown(text.substr(0, kLongest));
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return fmt::format("\"{}{}\"", shown, text.size() > kLongest ? "..." : "");
}

std::optional<double> to_real(std::string_view word) {
  const std::size_t comma = word.find(',');
  if (comma == std::string_view::npos) return to_number<double>(word);
  return to_number<double>(std::string(word).replace(comma, 1, "."));
}

std::optional<std::int64_t> to_integer(std::string_view word) { return to_number<std::int64_t>(word); }

double real(std::string_view text, std::string_view what) {
  const std::optional<double> value = to_real(trim(text));
  if (!value) fail("{} should be a number, but is {}", what, quote(text));
  return *value;
}

std::int64_t integer(std::string_view text, std::string_view what) {
  const std::optional<std::int64_t> value = to_integer(trim(text));
  if (!value) fail("{} should be a whole number, but is {}", what, quote(text));
  return *value;
}

std::vector<double> reals(std::string_view text, std::size_t count, std::string_view what) {
  std::vector<std::string_view> words = split(text, " \t\r\n;\\");
  for (std::string_view& word : words) word = trim(word, ",");
  std::erase(words, "");
  if (words.size() == 1 && count > 1) words = split(text, kListSeparators);
  if (words.size() != count && split(text, kListSeparators).size() > count && text.find(',') != text.npos) {
    fail("{} should be {} numbers, but is {}; write decimals with a point", what, count, quote(text));
  }
  expect_count(words.size(), count, text, what);
  std::vector<double> values(count);
  std::ranges::transform(words, values.begin(), [&](std::string_view word) { return real(word, what); });
  return values;
}

std::vector<std::int64_t> integers(std::string_view text, std::size_t count, std::string_view what) {
  const std::vector<std::string_view> words = split(text, kListSeparators);
  expect_count(words.size(), count, text, what);
  std::vector<std::int64_t> values(count);
  std::ranges::transform(words, values.begin(), [&](std::string_view word) { return integer(word, what); });
  return values;
}

void Fields::set_all(const std::vector<std::string_view>& lines) {
  for (const std::string_view line : lines) {
    const std::size_t equals = line.find('=');
    if (equals != std::string_view::npos) set(line.substr(0, equals), line.substr(equals + 1));
  }
}

std::optional<std::string_view> Fields::find(std::string_view name) const {
  const auto found = values_.find(keyword(name));
  if (found == values_.end()) return std::nullopt;
  return found->second;
}

std::string_view Fields::at(std::string_view name) const {
  const auto value = find(name);
  if (!value) fail("the header has no \"{}\"", name);
  return *value;
}

std::int64_t Fields::integer_or(std::string_view name, std::int64_t fallback) const {
  const auto value = find(name);
  return value ? integer(*value, name) : fallback;
}

double Fields::real_or(std::string_view name, double fallback) const {
  const auto value = find(name);
  return value ? real(*value, name) : fallback;
}

double Fields::real_or_nan(std::string_view name) const { return to_real(text(name)).value_or(NAN); }

std::vector<double> Fields::reals_or(std::string_view name, std::size_t count, double fallback) const {
  const auto value = find(name);
  return value ? reals(*value, count, name) : std::vector<double>(count, fallback);
}

}  // namespace voxloupe::io
