// Units of length and time, in the many ways that files spell them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace voxloupe::io {

/// Nothing for what is no known unit of length.
std::optional<double> millimetres_in(std::string_view unit);
/// The symbol of a unit of length, such as "um". Other text comes back in lower case, and a word for pixels as empty.
std::string unit_symbol(std::string_view unit);
/// "micrometer" for "um", as OME spells units. One that is not known stays as it is.
std::string unit_in_full(std::string_view unit);

/// A time between frames in seconds; 0 unless it is positive, and in a unit of time that is known.
double step_in_seconds(double step, std::string_view unit);

}  // namespace voxloupe::io
