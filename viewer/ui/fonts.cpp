#include "viewer/ui/fonts.hpp"

#include <imgui_freetype.h>

#include "viewer/ui/embed.hpp"

VOXLOUPE_EMBED(voxloupe_regular_font, VOXLOUPE_FONT_REGULAR);
VOXLOUPE_EMBED(voxloupe_bold_font, VOXLOUPE_FONT_BOLD);
VOXLOUPE_EMBED(voxloupe_icon_font, VOXLOUPE_FONT_ICONS);

namespace voxloupe {
namespace {

constexpr float kLineHeight = 17;  // Inter's, for 14 px type

// Latin, Greek, Cyrillic, punctuation, arrows and mathematical signs.
constexpr ImWchar kTextRanges[] = {0x20, 0x17f, 0x391, 0x3c9, 0x400, 0x45f, 0x2010, 0x203a, 0x2190, 0x2265, 0};
constexpr ImWchar kIconRanges[] = {0xf000, 0xf2e0, 0};

void add_font(ImFontAtlas& atlas, const char* data, int bytes, double size, const ImWchar* ranges, bool merge) {
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.MergeMode = merge;
  config.OversampleH = 1;
  config.PixelSnapH = true;
  atlas.AddFontFromMemoryTTF(const_cast<char*>(data), bytes, float(std::round(size)), &config, ranges);
}

bool build_fonts(ImFontAtlas& atlas, double scale, const ImWchar* ranges, bool with_icons) {
  atlas.Clear();
  // ImGui's FreeType builder overruns its buffer on a glyph above 256 x 256 pixels. Large type needs no hinting, and
  // is left to the default builder, stb_truetype.
  atlas.FontBuilderIO = scale <= 4 ? ImGuiFreeType::GetBuilderForFreeType() : nullptr;
  atlas.FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
  add_font(atlas, voxloupe_regular_font, voxloupe_regular_font_size, kLineHeight * scale, ranges, false);
  if (with_icons) add_font(atlas, voxloupe_icon_font, voxloupe_icon_font_size, 14 * scale, kIconRanges, true);
  add_font(atlas, voxloupe_bold_font, voxloupe_bold_font_size, kLineHeight * scale, ranges, false);
  return atlas.Build();
}

}  // namespace

void load_fonts(double scale) { build_fonts(*ImGui::GetIO().Fonts, scale, kTextRanges, true); }

bool load_text_fonts(ImFontAtlas& atlas, double scale, const ImWchar* ranges) {
  return build_fonts(atlas, scale, ranges, false);
}

ImFont* regular_font() { return ImGui::GetIO().Fonts->Fonts[0]; }
ImFont* bold_font() { return ImGui::GetIO().Fonts->Fonts[1]; }
double ui_scale() { return regular_font()->FontSize / kLineHeight; }

}  // namespace voxloupe
