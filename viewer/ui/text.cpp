#include "viewer/ui/text.hpp"

#include <algorithm>
#include <vector>

#include "viewer/ui/fonts.hpp"

namespace voxloupe {

void text(std::string_view words, ImU32 text_color) {
  ImGui::PushStyleColor(ImGuiCol_Text, text_color);
  ImGui::TextUnformatted(escaped(words).c_str());
  ImGui::PopStyleColor();
}

void text_lines(std::string_view lines, ImU32 text_color, bool wrapped) {
  ImGui::BeginGroup();
  ImGui::PushTextWrapPos(wrapped ? 0 : -1);
  for (std::size_t start = 0; start <= lines.size();) {
    const std::size_t end = std::min(lines.find('\n', start), lines.size());
    if (start > 0) ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y);
    text(lines.substr(start, end - start), text_color);
    start = end + 1;
  }
  ImGui::PopTextWrapPos();
  ImGui::EndGroup();
}

void wrapped_text(std::string_view words, ImU32 text_color) {
  ImGui::PushTextWrapPos(0);
  text(words, text_color);
  ImGui::PopTextWrapPos();
}

void remark(const char* glyph, ImU32 glyph_color, std::string_view words) {
  const float start = ImGui::GetCursorPosX();
  text(glyph, glyph_color);
  ImGui::SameLine(start + px(22));
  wrapped_text(words);
}

std::string elided(const std::string& words, float width) {
  const auto fits = [&](const std::string& line) { return ImGui::CalcTextSize(line.c_str()).x <= width; };
  std::string whole = escaped(words);
  if (fits(whole)) return whole;
  std::vector<std::size_t> starts;  // of the letters, in UTF-8
  for (std::size_t at = 0; at <= whole.size(); ++at) {
    if ((whole[at] & 0xc0) != 0x80) starts.push_back(at);
  }
  const auto keeping = [&](std::size_t each_end) {
    return whole.substr(0, starts[each_end]) + "…" + whole.substr(starts[starts.size() - 1 - each_end]);
  };
  std::size_t kept = 0;
  while (2 * (kept + 1) < starts.size() - 1 && fits(keeping(kept + 1))) ++kept;
  return keeping(kept);
}

}  // namespace voxloupe
