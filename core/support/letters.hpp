#pragma once

// The letters of text that may hold any bytes, as a file's name does.

#include <cctype>
#include <string>
#include <string_view>

namespace voxloupe {

constexpr char32_t kReplacement = 0xfffd;

/// The bytes of one letter, or one stray byte.
struct TextPiece {
  std::string_view bytes;
  char32_t letter;  // kReplacement for a stray byte
};

/// `words` must not be empty.
TextPiece first_piece(std::string_view words);

template <class Visit>
void for_each_piece(std::string_view words, Visit visit) {
  while (!words.empty()) {
    const TextPiece piece = first_piece(words);
    visit(piece);
    words.remove_prefix(piece.bytes.size());
  }
}

std::string utf8_of(char32_t letter);

/// The letter itself, or the symbol for one that would break the line, turn its direction, or not be seen.
char32_t symbol_for(char32_t letter);

/// Valid UTF-8 on one line, with a symbol for each control character and stray byte.
std::string on_one_line(std::string_view words);

// These two change only ASCII letters, since the program keeps the C locale.

inline std::string lower_case(std::string_view words) {
  std::string result(words);
  for (char& letter : result) letter = char(std::tolower(static_cast<unsigned char>(letter)));
  return result;
}

inline std::string capitalized(std::string_view words) {
  std::string result(words);
  if (!result.empty()) result[0] = char(std::toupper(static_cast<unsigned char>(result[0])));
  return result;
}

}  // namespace voxloupe
