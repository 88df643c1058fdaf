#pragma once

#include <span>
#include <string>

namespace voxloupe {

/// These add the bytes of plain values to a string, by which they can be compared later.
template <class Value>
void append_bytes(std::string& all, std::span<Value> values) {
  all.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
}

template <class... Values>
void append_bytes(std::string& all, const Values&... values) {
  (append_bytes(all, std::span(&values, 1)), ...);
}

}  // namespace voxloupe
