#include "viewer/files/record.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "core/support/error.hpp"

namespace voxloupe {
namespace {

using Node = nlohmann::ordered_json;

constexpr int kDeepestNesting = 200;  // reading and copying recurse

/// Like Node::dump, but lists of numbers, and small objects, stay on one line.
std::string laid_out(const Node& node, const std::string& indent) {
  const bool flat = !node.is_structured() || node.empty() || (node.is_array() && !node.front().is_structured());
  if (flat || node.dump().size() < 90) return node.dump();
  std::string text;
  for (const auto& item : node.items()) {
    text += fmt::format("{}\n  {}{}{}", text.empty() ? "" : ",", indent,
                        node.is_object() ? Node(item.key()).dump() + ": " : "", laid_out(item.value(), indent + "  "));
  }
  return node.is_object() ? fmt::format("{{{}\n{}}}", text, indent) : fmt::format("[{}\n{}]", text, indent);
}

/// Parsing straight into a Node would search an object's members for each new one, which takes quadratic time.
Node ordered(const nlohmann::json& parsed, int depth) {
  if (depth > kDeepestNesting) fail("it is nested more than {} deep", kDeepestNesting);
  if (!parsed.is_structured()) return parsed;
  Node node = parsed.is_array() ? Node::array() : Node::object();
  if (parsed.is_object()) node.get_ref<Node::object_t&>().reserve(parsed.size());  // growing would copy the members
  for (const auto& item : parsed.items()) {
    Node value = ordered(item.value(), depth + 1);
    if (parsed.is_array()) {
      node.push_back(std::move(value));
    } else {
      node.get_ref<Node::object_t&>().emplace_back(item.key(), std::move(value));
    }
  }
  return node;
}

/// 0.3 for 0.3F, which would otherwise be written as 0.30000001192092896.
double shortest_double(float value) {
  const std::string digits = fmt::format("{}", value);
  double shortest = value;
  std::from_chars(digits.data(), digits.data() + digits.size(), shortest);
  return float(shortest) == value ? shortest : value;
}

bool is_within(const Node& node, Limits limits) {
  return node.is_number() && node.get<double>() >= limits.least && node.get<double>() <= limits.most;
}

std::string limits_in_words(Limits limits) {
  if (limits.least == -FLT_MAX && limits.most == FLT_MAX) return "that a float holds";
  if (limits.most == FLT_MAX) return fmt::format("from {:.10g} up", limits.least);
  return fmt::format("from {:.10g} to {:.10g}", limits.least, limits.most);
}

}  // namespace

std::string Record::write(const Members& members, bool on_one_line) {
  Node root;
  Record(root, "", nullptr).visit(members);
  return on_one_line ? root.dump() : laid_out(root, "") + "\n";
}

std::vector<std::string> Record::read(std::string_view text, const Members& members) {
  Node root;
  try {
    root = ordered(nlohmann::json::parse(text), 0);
  } catch (const Node::parse_error& error) {
    if (error.byte > text.size()) fail("it is cut short");
    fail("it is not valid JSON, at line {}", 1 + std::ranges::count(text.substr(0, error.byte - 1), '\n'));
  } catch (const Node::out_of_range&) {
    fail("it holds a number that is too large");
  }
  std::vector<std::string> unknown;
  Record(root, "", &unknown).visit(members);
  return unknown;
}

bool Record::can_hold(const std::string& words) {
  try {
    return !Node(words).dump().empty();
  } catch (const Node::type_error&) {
    return false;
  }
}

void Record::visit(const Members& members) {
  if (!reading()) node_ = Node::object();
  if (!node_.is_object()) fail("{} must be a JSON object", place_.empty() ? "it" : place_.substr(0, place_.size() - 1));
  members(*this);
  if (!reading()) return;
  for (const auto& item : node_.items()) {
    if (std::ranges::find(asked_, item.key()) == asked_.end()) unknown_->push_back(place_ + item.key());
  }
}

bool Record::has(const char* name) const { return node_.contains(name); }

void Record::require(const char* name) const {
  if (reading() && !has(name)) fail("{}{} is missing", place_, name);
}

void Record::check(const char* name, bool good, const std::string& expected) const {
  if (reading() && !good) fail("{}{} must be {}", place_, name, expected);
}

Node* Record::member(const char* name) {
  asked_.emplace_back(name);
  return takes(name, true) ? &node_[name] : nullptr;
}

void Record::flag(const char* name, bool& value) {
  Node* node = member(name);
  if (node == nullptr) return;
  if (!reading()) *node = value;
  check(name, node->is_boolean(), "true or false");
  value = node->get<bool>();
}

void Record::text(const char* name, std::string& value) {
  Node* node = member(name);
  if (node == nullptr) return;
  if (!can_hold(value)) fail("the name {} is not UTF-8, which is all that JSON holds", value);
  if (!reading()) *node = value;
  check(name, node->is_string(), "a string");
  value = node->get<std::string>();
}

void Record::object(const char* name, const Members& members) {
  if (Node* node = member(name)) Record(*node, place_ + name + ".", unknown_).visit(members);
}

void Record::numbers(const char* name, std::vector<double>& values, Limits limits) {
  Node* node = member(name);
  if (node == nullptr) return;
  if (!reading()) *node = values;
  const auto good = [&](const Node& item) { return is_within(item, limits); };
  check(name, node->is_array() && std::all_of(node->begin(), node->end(), good),
        "a list of numbers " + limits_in_words(limits));
  values = node->get<std::vector<double>>();
}

void Record::exchange(const char* name, std::span<double> values, Kind kind, Limits limits) {
  Node* node = member(name);
  if (node == nullptr) return;
  const bool several = values.size() > 1;
  const char* whole = kind == Kind::Whole ? "whole " : "";
  const std::string expected = several ? fmt::format("{} {}numbers {}", values.size(), whole, limits_in_words(limits))
                                       : fmt::format("a {}number {}", whole, limits_in_words(limits));
  check(name, !several || (node->is_array() && node->size() == values.size()), expected);
  for (std::size_t i = 0; i < values.size(); ++i) {
    Node& item = several ? (*node)[i] : *node;
    if (reading()) {
      check(name, is_within(item, limits), expected);
      values[i] = item.get<double>();
      check(name, kind != Kind::Whole || values[i] == std::floor(values[i]), expected);
    } else if (kind == Kind::Whole) {
      item = std::int64_t(values[i]);
    } else {
      item = kind == Kind::Float ? shortest_double(float(values[i])) : values[i];
    }
  }
}

std::size_t Record::exchange(const char* name, std::span<const char* const> names, std::size_t index) {
  std::string word = names[index];
  text(name, word);
  const auto found = std::find(names.begin(), names.end(), word);
  check(name, found != names.end(), fmt::format("one of {}", fmt::join(names, ", ")));
  return found - names.begin();
}

std::size_t Record::begin_list(const char* name, std::size_t count) {
  Node* node = member(name);
  if (node == nullptr) return count;
  if (!reading()) *node = Node::array_t(count);
  check(name, node->is_array(), "a list");
  return node->size();
}

void Record::item(const char* name, std::size_t index, const Members& members) {
  Record(node_[name][index], fmt::format("{}{}[{}].", place_, name, index), unknown_).visit(members);
}

}  // namespace voxloupe
