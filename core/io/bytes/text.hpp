#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace voxloupe::io {

// Nothing here depends on the locale. `what` names a field in an Error's message.

constexpr std::string_view kSpace = " \t\r\n\v\f";

std::string_view trim(std::string_view text, std::string_view padding = kSpace);
std::string_view without_bom(std::string_view text);
/// Lower case without spaces, hyphens or underscores, so that spellings of a keyword compare equal.
std::string keyword(std::string_view text);
bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices);
/// The parts between separators, none empty.
std::vector<std::string_view> split(std::string_view text, std::string_view separators = kSpace);
/// Text from a file, made short and printable for a message, in quotes.
std::string quote(std::string_view text);

/// Takes a decimal comma too.
std::optional<double> to_real(std::string_view word);
std::optional<std::int64_t> to_integer(std::string_view word);

double real(std::string_view text, std::string_view what);
std::int64_t integer(std::string_view text, std::string_view what);
/// Exactly `count` numbers. The count tells decimal commas from commas between numbers.
std::vector<double> reals(std::string_view text, std::size_t count, std::string_view what);
std::vector<std::int64_t> integers(std::string_view text, std::size_t count, std::string_view what);

/// The fields of a text header, whose names match in any case and spacing.
class Fields {
 public:
  void set(std::string_view name, std::string_view value) { values_[keyword(name)] = trim(value); }
  /// Sets those of `lines` that have the form "name=value".
  void set_all(const std::vector<std::string_view>& lines);
  std::optional<std::string_view> find(std::string_view name) const;
  /// Throws Error where the field is missing.
  std::string_view at(std::string_view name) const;
  /// These two are empty where it is missing. A word is as `keyword` spells it.
  std::string_view text(std::string_view name) const { return find(name).value_or(""); }
  std::string word(std::string_view name) const { return keyword(text(name)); }
  std::int64_t integer_or(std::string_view name, std::int64_t fallback) const;
  double real_or(std::string_view name, double fallback) const;
  /// For a number that the file can be read without, so that a malformed one is NaN too.
  double real_or_nan(std::string_view name) const;
  /// `count` numbers, which are all `fallback` where the field is missing.
  std::vector<double> reals_or(std::string_view name, std::size_t count, double fallback) const;

 private:
  std::map<std::string, std::string, std::less<>> values_;
};

}  // namespace voxloupe::io
