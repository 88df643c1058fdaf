#include "core/support/letters.hpp"

#include <locale>

namespace voxloupe {
namespace {

const auto& utf8_codec() {
  return std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
}

}  // namespace

TextPiece first_piece(std::string_view words) {
  const auto* begin = reinterpret_cast<const char8_t*>(words.data());
  const char8_t* end = nullptr;
  char32_t letter = 0;
  char32_t* written = nullptr;
  std::mbstate_t state{};
  utf8_codec().in(state, begin, begin + words.size(), end, &letter, &letter + 1, written);
  // GCC 12's codec lets surrogates through.
  const bool valid = written != &letter && (letter < 0xd800 || letter > 0xdfff);
  return valid ? TextPiece{words.substr(0, end - begin), letter} : TextPiece{words.substr(0, 1), kReplacement};
}

std::string utf8_of(char32_t letter) {
  char8_t bytes[4];
  char8_t* end = nullptr;
  const char32_t* read = nullptr;
  std::mbstate_t state{};
  utf8_codec().out(state, &letter, &letter + 1, read, bytes, std::end(bytes), end);
  return {bytes, end};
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
