#include "core/support/letters.hpp"

#include <bit>

namespace voxloupe {

TextPiece first_piece(std::string_view words) {
  const auto lead = static_cast<unsigned char>(words[0]);
  const auto length = std::size_t(std::countl_one(lead));
  if (length == 0) return {words.substr(0, 1), lead};
  const TextPiece stray{words.substr(0, 1), kReplacement};
  if (length == 1 || length > 4 || length > words.size()) return stray;
  char32_t letter = lead & (0x7fU >> length);
  for (const char byte : words.substr(1, length - 1)) {
    if ((byte & 0xc0) != 0x80) return stray;
    letter = letter << 6 | (byte & 0x3f);
  }
  const char32_t least = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
  const bool valid = letter >= least && letter <= 0x10ffff && (letter < 0xd800 || letter > 0xdfff);
  return valid ? TextPiece{words.substr(0, length), letter} : stray;
}

std::string utf8_of(char32_t letter) {
  if (letter < 0x80) return {char(letter)};
  const int more = letter < 0x800 ? 1 : letter < 0x10000 ? 2 : 3;
  std::string bytes{char(0xff80U >> more | letter >> 6 * more)};
  for (int i = more - 1; i >= 0; --i) bytes += char(0x80 | (letter >> 6 * i & 0x3f));
  return bytes;
}

char32_t symbol_for(char32_t letter) {
  const auto within = [&](char32_t first, char32_t last) { return letter >= first && letter <= last; };
  if (letter == '\n' || letter == 0x85 || within(0x2028, 0x2029)) return U'↵';
  if (letter == '\t') return U'⇥';
  if (letter < ' ') return U'␀' + letter;
  if (letter == 0x7f) return U'␡';
  return within(0x80, 0x9f) || within(0x202a, 0x202e) || within(0x2066, 0x2069) ? kReplacement : letter;
}

std::string on_one_line(std::string_view words) {
  std::string line;
  for_each_piece(words, [&](const TextPiece& piece) { line += utf8_of(symbol_for(piece.letter)); });
  return line;
}

}  // namespace voxloupe
