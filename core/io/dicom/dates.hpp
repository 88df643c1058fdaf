#pragma once

#include "core/io/dicom/attributes.hpp"

namespace voxloupe::io::dicom {

// A moment is in seconds. One whose date is not known lies on day 0, long before any other. Time zones play no part.

constexpr double kDay = 86400;

inline bool is_dated(double moment) { return moment > 2 * kDay; }

/// A value of VR DT.
std::optional<double> date_time(std::string_view text);

/// From `name` + "DateTime", or else `name` + "Date" and `name` + "Time".
std::optional<double> moment_of(const Attributes& attributes, const std::string& name);

}  // namespace voxloupe::io::dicom
