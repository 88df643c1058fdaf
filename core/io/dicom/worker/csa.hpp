#pragma once

#include <string>
#include <string_view>

namespace voxloupe::io::dicom {

/// The values of an entry of a Siemens CSA header, parted by backslashes. Empty where it is missing or unreadable.
std::string csa_entry(std::string_view header, std::string_view name);

}  // namespace voxloupe::io::dicom
