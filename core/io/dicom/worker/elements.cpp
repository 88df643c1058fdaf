#include "core/io/dicom/worker/elements.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace voxloupe::io::dicom {
namespace {

// PS3.3 C.12.1.1.2. A set of several bytes comes before those that it may be listed with.
constexpr std::array<std::pair<std::string_view, const char*>, 20> kEncodings{{
    {"IR 192", "UTF-8"},        {"GB18030", "GB18030"},   {"GBK", "GBK"},           {"IR 159", "ISO-2022-JP-2"},
    {"IR 87", "ISO-2022-JP-2"}, {"IR 149", "EUC-KR"},     {"IR 58", "GB2312"},      {"IR 100", "ISO-8859-1"},
    {"IR 101", "ISO-8859-2"},   {"IR 109", "ISO-8859-3"}, {"IR 110", "ISO-8859-4"}, {"IR 144", "ISO-8859-5"},
    {"IR 127", "ISO-8859-6"},   {"IR 126", "ISO-8859-7"}, {"IR 138", "ISO-8859-8"}, {"IR 148", "ISO-8859-9"},
    {"IR 203", "ISO-8859-15"},  {"IR 166", "TIS-620"},    {"IR 13", "SHIFT_JIS"},   {"", "UTF-8"},
}};

}  // namespace

std::string_view bytes_of(const gdcm::DataSet& data, const gdcm::Tag& tag) {
  const gdcm::ByteValue* value = data.FindDataElement(tag) ? data.GetDataElement(tag).GetByteValue() : nullptr;
  if (value == nullptr || value->GetLength() == 0) return {};
  return {value->GetPointer(), value->GetLength()};
}

std::string trimmed(std::string_view text) {
  std::string plain(text);
  std::ranges::replace_if(
      plain, [](unsigned char c) { return c < ' '; }, ' ');
  plain.erase(plain.find_last_not_of(' ') + 1);
  return plain.erase(0, plain.find_first_not_of(' '));
}

std::string text_of(const gdcm::DataSet& data, const gdcm::Tag& tag) { return trimmed(bytes_of(data, tag)); }

std::uint32_t unsigned_of(const gdcm::DataSet& data, const gdcm::Tag& tag, std::uint32_t fallback) {
  const std::string_view bytes = bytes_of(data, tag);
  if (bytes.size() != 2 && bytes.size() != 4) return fallback;
  std::uint32_t number = 0;
  std::memcpy(&number, bytes.data(), bytes.size());
  return number;
}

std::string to_utf8(std::string text, std::string_view character_set) {
  const auto* const encoding = std::ranges::find_if(
      kEncodings, [&](const auto& known) { return character_set.find(known.first) != std::string_view::npos; });
  // These escapes only announce the set that is named already.
  for (std::size_t at = 0; (at = text.find("\x1b$)")) != std::string::npos;) text.erase(at, 4);
  for (std::size_t at = 0; (at = text.find("\x1b-")) != std::string::npos;) text.erase(at, 3);

  std::string result(4 * text.size(), '\0');
  char* in = text.data();
  char* out = result.data();
  std::size_t unread = text.size();
  std::size_t room = result.size();
  if (iconv_t converter = iconv_open("UTF-8", encoding->second); converter != iconv_t(-1)) {
    iconv(converter, &in, &unread, &out, &room);
    iconv_close(converter);
  }
  result.resize(result.size() - room);
  for (const unsigned char c : std::string_view(in, unread)) result += c < 0x80 ? char(c) : '?';
  return result;
}

}  // namespace voxloupe::io::dicom
