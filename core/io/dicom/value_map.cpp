#include "core/io/dicom/value_map.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace voxloupe::io::dicom {

double ValueRange::real(double stored) const {
  if (table.empty()) return line.real(stored);
  return std::isnan(stored) ? stored : table[std::size_t(std::clamp(stored - first, 0.0, double(table.size() - 1)))];
}

double ValueMap::real(double stored) const {
  if (!ranges) return scale.real(stored);
  const auto next = std::ranges::upper_bound(ranges->begin() + 1, ranges->end(), stored, {}, &ValueRange::first);
  return scale.real(std::prev(next)->real(stored));
}

double as_pixel_value(double word, ScalarType pixels) {
  const bool is_signed = pixels == ScalarType::I8 || pixels == ScalarType::I16 || pixels == ScalarType::I32;
  return is_signed && word >= 0x8000 ? word - 0x10000 : word;
}

// PS3.3 C.11.1.1. Entries of 8 bits come one or two to a word.
std::optional<ValueRange> lookup_table(const Attributes& attributes, const std::string& name, ScalarType pixels) {
  const std::vector<double> descriptor = attributes.numbers(name + "Descriptor");
  if (descriptor.size() != 3 || !(descriptor[0] >= 0 && descriptor[0] < 0x10000) || !std::isfinite(descriptor[1])) {
    return std::nullopt;
  }
  const std::size_t entries = descriptor[0] < 1 ? 0x10000 : std::size_t(descriptor[0]);
  std::vector<double> table = attributes.numbers(name + "Data");
  if (descriptor[2] == 8 && table.size() < entries) {
    for (const double word : std::exchange(table, {})) {
      table.insert(table.end(), {std::fmod(word, 256), std::floor(word / 256)});
    }
  }
  if (table.size() < entries) return std::nullopt;
  table.resize(entries);
  const double first = as_pixel_value(descriptor[1], pixels);
  return ValueRange{first, first + double(entries - 1), {}, std::move(table)};
}

std::optional<ValueRange> real_world_range(const Attributes& item, ScalarType pixels) {
  const auto end = [&](const std::string& name) {
    return item.number("DoubleFloat" + name).value_or(as_pixel_value(item.number(name).value_or(0), pixels));
  };
  ValueRange range{end("RealWorldValueFirstValueMapped"),
                   end("RealWorldValueLastValueMapped"),
                   {item.number("RealWorldValueSlope").value_or(0), item.number("RealWorldValueIntercept").value_or(0)},
                   item.numbers("RealWorldValueLUTData")};
  if (range.line.slope == 0 && range.table.empty()) return std::nullopt;
  return range;
}

}  // namespace voxloupe::io::dicom
