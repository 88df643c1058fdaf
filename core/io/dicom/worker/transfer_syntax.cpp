#include "core/io/dicom/worker/transfer_syntax.hpp"

#include <gdcmTransferSyntax.h>

#include <algorithm>
#include <array>
#include <string>

#include "core/support/error.hpp"

namespace voxloupe::io::dicom {
namespace {

/// Syntaxes whose UIDs are the standard's root, `branch` and a number in a range. PS3.6 annex A.
struct SyntaxFamily {
  std::string_view branch;
  int first;
  int last;
  std::string_view name;
  bool has_no_codec = false;  // though GDCM may know the UID
};

constexpr std::array kSyntaxFamilies{
    SyntaxFamily{"1.", 98, 98, "encapsulated uncompressed"},
    SyntaxFamily{"4.", 52, 66, "a retired JPEG process"},
    SyntaxFamily{"4.", 94, 95, "JPIP", true},
    SyntaxFamily{"4.", 100, 101, "MPEG-2 video", true},
    SyntaxFamily{"4.", 102, 106, "MPEG-4 AVC/H.264 video", true},
    SyntaxFamily{"4.", 107, 108, "HEVC/H.265 video", true},
    SyntaxFamily{"4.", 110, 112, "JPEG XL"},
    SyntaxFamily{"4.", 201, 203, "High-Throughput JPEG 2000, HTJ2K"},
    SyntaxFamily{"4.", 204, 205, "JPIP HTJ2K", true},
    SyntaxFamily{"7.", 1, 3, "SMPTE ST 2110", true},
    SyntaxFamily{"8.", 1, 1, "deflated image frames"},
};

}  // namespace

std::string_view transfer_syntax_in(std::string_view head) {
  constexpr std::string_view kElement("\2\0\x10\0UI", 6);
  const std::size_t at = head.find(kElement);
  if (at == std::string_view::npos || at + 8 > head.size()) return {};
  const std::size_t length = std::uint8_t(head[at + 6]);
  std::string_view uid = head.substr(at + 8, length);
  if (uid.size() < length) return {};
  uid = uid.substr(0, uid.find_first_of({"\0 ", 2}));
  return uid.find_first_not_of("0123456789.") == std::string_view::npos ? uid : std::string_view();
}

void check_decodable(std::string_view uid) {
  if (uid.empty()) return;
  const std::string text(uid);
  const auto* const family = std::ranges::find_if(kSyntaxFamilies, [&](const SyntaxFamily& some) {
    const std::string stem = fmt::format("1.2.840.10008.1.2.{}", some.branch);
    const long number = text.starts_with(stem) ? std::strtol(&text[stem.size()], nullptr, 10) : -1;
    return number >= some.first && number <= some.last;
  });
  const bool named = family != kSyntaxFamilies.end();
  const bool known = gdcm::TransferSyntax::GetTSType(text.c_str()) != gdcm::TransferSyntax::TS_END;
  if (known && !(named && family->has_no_codec)) return;
  fail("its transfer syntax, {} ({}), is not supported", uid, named ? family->name : "private or unknown");
}

}  // namespace voxloupe::io::dicom
