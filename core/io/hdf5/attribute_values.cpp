#include "core/io/hdf5/attribute_values.hpp"

#include <fmt/format.h>

#include "core/io/bytes/text.hpp"
#include "core/support/error.hpp"

namespace voxloupe::io::hdf5 {

std::vector<std::string> texts_of(const Attributes& attributes, const std::string& name) {
  return attributes.contains(name) ? attributes.at(name).texts : std::vector<std::string>();
}

std::string text_of(const Attributes& attributes, const std::string& name) {
  return std::string(trim(fmt::to_string(fmt::join(texts_of(attributes, name), ""))));
}

std::vector<double> numbers_of(const Attributes& attributes, const std::string& name) {
  if (!attributes.contains(name)) return {};
  std::vector<double> numbers = attributes.at(name).numbers;
  const std::string text = text_of(attributes, name);
  for (const std::string_view word : split(text)) {
    const std::optional<double> number = to_real(word);
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

std::optional<std::vector<double>> numbers_of(const Attributes& attributes, const std::string& name,
                                              std::size_t count) {
  if (!attributes.contains(name)) return std::nullopt;
  std::vector<double> numbers = numbers_of(attributes, name);
  if (numbers.size() != count) {
    fail("the attribute {} should be {}", name, count == 1 ? "a number" : fmt::format("{} numbers", count));
  }
  return numbers;
}

double number_or(const Attributes& attributes, const std::string& name, double fallback) {
  return numbers_of(attributes, name, 1).value_or(std::vector{fallback}).front();
}

}  // namespace voxloupe::io::hdf5
