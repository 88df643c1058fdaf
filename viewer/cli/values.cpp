#include "viewer/cli/values.hpp"

#include <algorithm>
#include <cfloat>
#include <charconv>

#include "core/scene/color.hpp"
#include "core/support/letters.hpp"
#include "viewer/state/region_tables.hpp"

namespace voxloupe {
namespace {

template <class T, class... Base>
bool read_whole(std::string_view text, T& value, Base... base) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base...);
  return error == std::errc() && end == text.end();
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find(separator, begin), text.size());
    std::string_view part = text.substr(begin, end - begin);
    part.remove_prefix(std::min(part.find_first_not_of(' '), part.size()));
    parts.push_back(part.substr(0, part.find_last_not_of(' ') + 1));
    begin = end + 1;
  }
  return parts;
}

double parse_number(std::string_view text) {
  double value = 0;
  if (!read_whole(text, value)) misuse("\"{}\" is not a number", text);
  if (!(std::abs(value) <= FLT_MAX)) misuse("{} is not a finite number that a float holds", text);
  return value;
}

double parse_number(std::string_view text, double least, double most) {
  const double value = parse_number(text);
  if (value < least || value > most) misuse("expected a number from {:g} to {:g}", least, most);
  return value;
}

std::int64_t parse_integer(std::string_view text, std::int64_t least, std::int64_t most) {
  std::int64_t value = 0;
  if (!read_whole(text, value) || value < least || value > most) {
    misuse("expected a whole number from {} to {}", least, most);
  }
  return value;
}

std::vector<double> parse_numbers(std::string_view text, std::size_t count) {
  const std::vector<std::string_view> parts = split(text, ',');
  if (parts.size() != count) misuse("expected {} numbers separated by commas, with points for decimals", count);
  std::vector<double> numbers(count);
  std::ranges::transform(parts, numbers.begin(), [](std::string_view part) { return parse_number(part); });
  return numbers;
}

glm::dvec3 parse_vector(std::string_view text) {
  const std::vector<double> numbers = parse_numbers(text, 3);
  return {numbers[0], numbers[1], numbers[2]};
}

glm::ivec2 parse_size(std::string_view text, int most, const char* expected) {
  const std::string lower = lower_case(text);
  const std::vector<std::string_view> parts = split(lower, 'x');
  if (parts.size() != 2) misuse("expected {}", expected);
  return {parse_integer(parts[0], 1, most), parse_integer(parts[1], 1, most)};
}

glm::vec3 parse_color(std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('#') ? 1 : 0);
  unsigned hex = 0;
  if (digits.size() != 6 || !read_whole(digits, hex, 16)) misuse("\"{}\" is not a colour of the form #rrggbb", text);
  return rgb(hex);
}

std::size_t parse_bytes(std::string_view text) {
  const std::string lower = lower_case(text);
  const std::size_t digits = std::min(lower.find_first_of("kmgtb"), lower.size());
  const std::size_t prefix = digits < lower.size() ? std::string_view("bkmgt").find(lower[digits]) : 0;
  const std::string rest = lower.substr(std::min(digits + 1, lower.size()));
  const double bytes = std::ldexp(parse_number(split(lower.substr(0, digits), ',').front()), 10 * int(prefix));
  if (!(rest.empty() || rest == "b" || rest == "ib") || lower.find(',') != std::string::npos || bytes < 1 ||
      bytes > 1e18) {
    misuse("expected a size such as 512M or 1.5G");
  }
  return std::size_t(bytes);
}

std::vector<std::int64_t> parse_label_list(std::string_view text) {
  try {
    return parse_labels(text);
  } catch (const Error& error) {
    misuse("{}", error.what());
  }
}

TransferFunction parse_transfer(std::string_view text) {
  TransferFunction transfer;
  for (const std::string_view point : split(text, ',')) {
    const std::vector<std::string_view> parts = split(point, ':');
    if (parts.size() != 3) misuse("\"{}\" is not a point of the form VALUE:#rrggbb:OPACITY", point);
    transfer.points.push_back({parse_number(parts[0]), parse_color(parts[1]), float(parse_number(parts[2], 0, 1))});
  }
  std::ranges::stable_sort(transfer.points, {}, &TransferPoint::value);
  return transfer;
}

}  // namespace voxloupe
