#include "core/io/dicom/worker/csa.hpp"

#include <cstring>

#include "core/io/dicom/worker/elements.hpp"

namespace voxloupe::io::dicom {

// GDCM's reader aborts on headers that anonymisers have blanked. An entry is a name of 64 bytes and five words, of
// which the fourth counts its items. An item is four words, which give its length, and text padded to whole words.
std::string csa_entry(std::string_view header, std::string_view name) {
  const auto word = [&](std::size_t at) {
    std::uint32_t value = 0;
    if (at + 4 <= header.size()) std::memcpy(&value, &header[at], 4);
    return std::size_t(value);
  };
  const auto text = [&](std::size_t at, std::size_t length) {
    const std::string_view field = header.substr(at, length);
    return trimmed(field.substr(0, field.find('\0')));
  };
  for (std::size_t at = header.starts_with("SV10") ? 16 : 8; at + 84 <= header.size();) {
    const bool wanted = text(at, 64) == name;
    std::size_t items = word(at + 76);
    std::string values;
    for (at += 84; items > 0 && at + 16 <= header.size(); --items) {
      const std::size_t length = word(at + 4);
      if (wanted && length > 0) values += (values.empty() ? "" : "\\") + text(at + 16, length);
      at += 16 + (length + 3) / 4 * 4;
    }
    if (wanted) return values;
  }
  return "";
}

}  // namespace voxloupe::io::dicom
