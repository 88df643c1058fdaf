#pragma once

#include <imgui.h>

#include <map>
#include <string>
#include <string_view>

namespace voxloupe {

// A name may hold any bytes. ImGui breaks the line at a newline, hides a label from "##" on, and has only 16 bits for a
// letter. So each such piece is given to it as a stand-in: a code of Unicode's private area, whose glyph shows the
// piece. Each thread has stand-ins of its own.

/// What to give ImGui for any text. It also asks for the letters to be loaded. Doing it twice changes nothing.
std::string escaped(std::string_view words);

/// The text that `escaped` was given.
std::string unescaped(std::string_view words);

/// ImGui's codes beyond ASCII, each with the letter that its glyph shows.
using Letters = std::map<ImWchar, char32_t>;

/// Those that ImGui needs for `escaped(words)`.
Letters letters_of(std::string_view words);

/// Those that `escaped` has met since the last call, or the first 2048 of them.
Letters take_wanted_letters();

}  // namespace voxloupe
