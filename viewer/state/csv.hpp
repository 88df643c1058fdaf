#pragma once

#include <string>

namespace voxloupe {

/// A spreadsheet would run a cell that begins as a formula does, quoted or not, unless an apostrophe comes first.
inline std::string csv_quoted(const std::string& words) {
  std::string field = words.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char letter : words) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

}  // namespace voxloupe
