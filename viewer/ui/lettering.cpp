#include "viewer/ui/lettering.hpp"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

namespace voxloupe {
namespace {

constexpr char32_t kReplacement = 0xfffd;
constexpr char32_t kFirstStandIn = 0xe000;
constexpr std::size_t kMostStandIns = 0x1000;  // the icons come after them
constexpr std::size_t kMostWanted = 2048;

/// The bytes of one letter, or one stray byte.
struct Piece {
  std::string_view bytes;
  char32_t letter;  // kReplacement for a stray byte
};

std::vector<std::string> stood_in_for;  // the pieces, from kFirstStandIn on
Letters wanted_letters;

Piece first_piece(std::string_view words) {
  const auto lead = static_cast<unsigned char>(words[0]);
  const auto length = std::size_t(std::countl_one(lead));
  if (length == 0) return {words.substr(0, 1), lead};
  const Piece stray{words.substr(0, 1), kReplacement};
  if (length == 1 || length > 4 || length > words.size()) return stray;
  char32_t letter = lead & (0x7fU >> length);
  for (const char byte : words.substr(1, length - 1)) {
    if ((byte & 0xc0) != 0x80) return stray;
    letter = letter << 6 | (byte & 0x3f);
  }
  const char32_t least = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
  const bool valid = letter >= least && letter <= 0x10ffff && (letter < 0xd800 || letter > 0xdfff);
  return valid ? Piece{words.substr(0, length), letter} : stray;
}

template <class Visit>
void for_each_piece(std::string_view words, Visit visit) {
  while (!words.empty()) {
    const Piece piece = first_piece(words);
    visit(piece);
    words.remove_prefix(piece.bytes.size());
  }
}

std::string utf8_of(char32_t letter) {
  if (letter < 0x80) return {char(letter)};
  const int more = letter < 0x800 ? 1 : letter < 0x10000 ? 2 : 3;
  std::string bytes{char(0xff80U >> more | letter >> 6 * more)};
  for (int i = more - 1; i >= 0; --i) bytes += char(0x80 | (letter >> 6 * i & 0x3f));
  return bytes;
}

/// The letter itself, or the symbol for one that would break the line, turn its direction, or not be seen.
char32_t symbol_for(char32_t letter) {
  const auto within = [&](char32_t first, char32_t last) { return letter >= first && letter <= last; };
  if (letter == '\n' || letter == 0x85 || within(0x2028, 0x2029)) return U'↵';
  if (letter == '\t') return U'⇥';
  if (letter < ' ') return U'␀' + letter;
  if (letter == 0x7f) return U'␡';
  return within(0x80, 0x9f) || within(0x202a, 0x202e) || within(0x2066, 0x2069) ? kReplacement : letter;
}

char32_t stand_in_for(std::string_view bytes) {
  const auto index = std::size_t(std::ranges::find(stood_in_for, bytes) - stood_in_for.begin());
  if (index == kMostStandIns) return kReplacement;
  if (index == stood_in_for.size()) stood_in_for.emplace_back(bytes);
  return kFirstStandIn + char32_t(index);
}

/// The piece itself, unless it is a stand-in.
Piece original_of(const Piece& piece) {
  const bool stands_in = piece.letter >= kFirstStandIn && piece.letter - kFirstStandIn < stood_in_for.size();
  return stands_in ? first_piece(stood_in_for[piece.letter - kFirstStandIn]) : piece;
}

std::string with_stand_ins(std::string_view words, Letters& letters) {
  std::string shown;
  for_each_piece(words, [&](const Piece& piece) {
    char32_t code = piece.letter;
    const bool hides = code == '#' && shown.ends_with('#');
    if (hides || code > 0xffff || code == kReplacement || symbol_for(code) != code) code = stand_in_for(piece.bytes);
    shown += utf8_of(code);
    if (code >= 0x80 && letters.size() < kMostWanted) letters[ImWchar(code)] = symbol_for(original_of(piece).letter);
  });
  return shown;
}

}  // namespace

std::string on_one_line(std::string_view words) {
  std::string line;
  for_each_piece(words, [&](const Piece& piece) { line += utf8_of(symbol_for(piece.letter)); });
  return line;
}

std::string lettered(std::string_view words) { return with_stand_ins(words, wanted_letters); }

std::string unlettered(std::string_view words) {
  std::string original;
  for_each_piece(words, [&](const Piece& piece) { original += original_of(piece).bytes; });
  return original;
}

Letters letters_of(std::string_view words) {
  Letters letters;
  with_stand_ins(words, letters);
  return letters;
}

Letters take_wanted_letters() { return std::exchange(wanted_letters, {}); }

}  // namespace voxloupe
