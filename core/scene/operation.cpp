#include "core/scene/operation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

namespace voxloupe {
namespace {

template <class... Kinds>
std::vector<Operation> one_of_each(const std::variant<Kinds...>& /*any*/) {
  return {Kinds{}...};
}

std::string text_of(const int* number) { return fmt::format("{}", *number); }
std::string text_of(const double* number) { return fmt::format("{}", *number); }
std::string text_of(const std::vector<double>* numbers) { return fmt::format("{}", fmt::join(*numbers, ",")); }
std::string text_of(const Layer* layer) { return layer->volume.name; }

std::string text_of(const Box* box) {
  const auto& [begin, end] = *box;
  return fmt::format("{},{},{},{},{},{}", begin.x, begin.y, begin.z, end.x, end.y, end.z);
}

bool within_limits(const Parameter& parameter) {
  const auto holds = [&](double number) {
    return (parameter.above_least ? number > parameter.least : number >= parameter.least) && number <= parameter.most;
  };
  if (const auto* whole = std::get_if<int*>(&parameter.value)) return holds(**whole);
  if (const auto* real = std::get_if<double*>(&parameter.value)) return holds(**real);
  return true;
}

}  // namespace

std::vector<Operation> all_operations() { return one_of_each(Operation{}); }

const About& about(const Operation& operation) {
  return std::visit([](const auto& kind) -> const About& { return kind.kAbout; }, operation);
}

std::vector<Parameter> parameters_of(Operation& operation) {
  const auto own = [](auto& kind) -> std::vector<Parameter> {
    if constexpr (requires { kind.parameters(); }) return kind.parameters();
    return {};
  };
  return std::visit(own, operation);
}

std::string limits_problem(Operation operation) {
  for (const Parameter& parameter : parameters_of(operation)) {
    if (within_limits(parameter)) continue;
    return fmt::format("{} must be {} {:g}, and at most {:g}", parameter.label,
                       parameter.above_least ? "above" : "at least", parameter.least, parameter.most);
  }
  return "";
}

std::string describe(Operation operation) {
  std::string text = about(operation).name;
  char separator = ':';
  for (const Parameter& parameter : parameters_of(operation)) {
    text += std::exchange(separator, ',');
    text += std::visit([](const auto* value) { return text_of(value); }, parameter.value);
  }
  return text;
}

}  // namespace voxloupe
