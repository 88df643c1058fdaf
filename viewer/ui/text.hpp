#pragma once

#include <string>
#include <string_view>

#include "viewer/ui/theme.hpp"

namespace voxloupe {

/// Any bytes will do, as in a name: a newline shows as a symbol. What goes to ImGui directly must be `escaped` first.
void text(std::string_view words, ImU32 text_color = color::kText);
void wrapped_text(std::string_view words, ImU32 text_color = color::kDim);
/// For text whose newlines are meant.
void text_lines(std::string_view lines, ImU32 text_color, bool wrapped);
/// A paragraph beside an icon.
void remark(const char* glyph, ImU32 glyph_color, std::string_view words);
/// Shortens the middle of a text that is wider than `width`. The result is `escaped`.
std::string elided(const std::string& words, float width);

}  // namespace voxloupe
