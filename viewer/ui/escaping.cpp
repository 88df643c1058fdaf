#include "viewer/ui/escaping.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/support/letters.hpp"

namespace voxloupe {
namespace {

constexpr char32_t kFirstStandIn = 0xe000;
constexpr std::size_t kMostStandIns = 0x1000;  // the icons come after them
constexpr std::size_t kMostWanted = 2048;

thread_local std::vector<std::string> stood_in_for;  // the pieces, from kFirstStandIn on
thread_local Letters wanted_letters;

char32_t stand_in_for(std::string_view bytes) {
  const auto index = std::size_t(std::ranges::find(stood_in_for, bytes) - stood_in_for.begin());
  if (index == kMostStandIns) return kReplacement;
  if (index == stood_in_for.size()) stood_in_for.emplace_back(bytes);
  return kFirstStandIn + char32_t(index);
}

/// The piece itself, unless it is a stand-in.
TextPiece original_of(const TextPiece& piece) {
  const bool stands_in = piece.letter >= kFirstStandIn && piece.letter - kFirstStandIn < stood_in_for.size();
  return stands_in ? first_piece(stood_in_for[piece.letter - kFirstStandIn]) : piece;
}

std::string with_stand_ins(std::string_view words, Letters& letters) {
  std::string shown;
  for_each_piece(words, [&](const TextPiece& piece) {
    char32_t code = piece.letter;
    const bool hides = code == '#' && shown.ends_with('#');
    if (hides || code > 0xffff || code == kReplacement || symbol_for(code) != code) code = stand_in_for(piece.bytes);
    shown += utf8_of(code);
    if (code >= 0x80 && letters.size() < kMostWanted) letters[ImWchar(code)] = symbol_for(original_of(piece).letter);
  });
  return shown;
}

}  // namespace

std::string escaped(std::string_view words) { return with_stand_ins(words, wanted_letters); }

std::string unescaped(std::string_view words) {
  std::string original;
  for_each_piece(words, [&](const TextPiece& piece) { original += original_of(piece).bytes; });
  return original;
}

Letters letters_of(std::string_view words) {
  Letters letters;
  with_stand_ins(words, letters);
  return letters;
}

Letters take_wanted_letters() { return std::exchange(wanted_letters, {}); }

}  // namespace voxloupe
