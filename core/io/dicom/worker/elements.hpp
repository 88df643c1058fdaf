#pragma once

#include <gdcmDataSet.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace voxloupe::io::dicom {

/// An element's value; empty where there is none.
std::string_view bytes_of(const gdcm::DataSet& data, const gdcm::Tag& tag);
/// Without padding and control characters.
std::string trimmed(std::string_view text);
std::string text_of(const gdcm::DataSet& data, const gdcm::Tag& tag);
/// An element of type US or UL.
std::uint32_t unsigned_of(const gdcm::DataSet& data, const gdcm::Tag& tag, std::uint32_t fallback = 0);

/// `text` is in the given SpecificCharacterSet. From the first byte that is not, only its ASCII is kept.
std::string to_utf8(std::string text, std::string_view character_set);

}  // namespace voxloupe::io::dicom
