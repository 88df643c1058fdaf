#pragma once

#include "core/io/dicom/attributes.hpp"
#include "core/volume/volume.hpp"

namespace voxloupe::io::dicom {

/// The real values of the stored ones from `first` to `last`: a table, or else a line.
struct ValueRange {
  double first = 0;
  double last = 0;
  ValueScale line;
  std::vector<double> table;

  /// A table's ends hold beyond them.
  double real(double stored) const;
};

/// From stored values to real ones: through the ranges, if there are any, and then the scale.
struct ValueMap {
  ValueScale scale;
  std::shared_ptr<const std::vector<ValueRange>> ranges;  // ascending

  double real(double stored) const;
};

/// An attribute of VR "US or SS", whose sign is that of the pixels.
double as_pixel_value(double word, ScalarType pixels);

/// A look-up table from `name` + "Descriptor" and `name` + "Data". Nothing where they are missing or disagree.
std::optional<ValueRange> lookup_table(const Attributes& attributes, const std::string& name, ScalarType pixels);

/// An item of a real-world value mapping; nothing where it is incomplete.
std::optional<ValueRange> real_world_range(const Attributes& item, ScalarType pixels);

}  // namespace voxloupe::io::dicom
