#include "viewer/ui/fonts.hpp"

#include <imgui_freetype.h>

#include <algorithm>

#include "viewer/ui/embed.hpp"
#include "viewer/ui/rect.hpp"
#include "viewer/ui/typeface.hpp"

VOXLOUPE_EMBED(voxloupe_regular_font, VOXLOUPE_FONT_REGULAR);
VOXLOUPE_EMBED(voxloupe_bold_font, VOXLOUPE_FONT_BOLD);
VOXLOUPE_EMBED(voxloupe_icon_font, VOXLOUPE_FONT_ICONS);

namespace voxloupe {
namespace {

constexpr float kLineHeight = 17;  // Inter's, for a 14 px font

// Latin, Greek, Cyrillic, punctuation, arrows and mathematical signs.
constexpr ImWchar kTextRanges[] = {0x20, 0x17f, 0x391, 0x3c9, 0x400, 0x45f, 0x2010, 0x203a, 0x2190, 0x2265, 0};
constexpr ImWchar kIconRanges[] = {0xf000, 0xf2e0, 0};

// Of the letters beyond those ranges. Past this many, those that no longer show are dropped, or loading is slow.
constexpr std::size_t kMostFurtherLetters = 512;
constexpr double kMostFurtherTexels = 64e6;  // so that the largest fonts still fit in one atlas

Letters further_letters;  // that the window's fonts have

void add_font(ImFontAtlas& atlas, const char* data, int bytes, double size, const ImWchar* ranges, bool merge) {
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.MergeMode = merge;
  config.OversampleH = 1;
  config.PixelSnapH = true;
  atlas.AddFontFromMemoryTTF(const_cast<char*>(data), bytes, float(std::round(size)), &config, ranges);
}

/// Builds an atlas that has the regular and the bold font, and adds letters to both.
bool build_with_letters(ImFontAtlas& atlas, double line_height, const Letters& letters) {
  if (letters.empty()) return atlas.Build();
  thread_local Typeface faces[] = {{{voxloupe_regular_font, std::size_t(voxloupe_regular_font_size)}, false},
                                   {{voxloupe_bold_font, std::size_t(voxloupe_bold_font_size)}, true}};
  std::map<int, Glyph> glyphs;  // by their rectangles in the atlas
  double area = 0;
  for (const auto& [code, letter] : letters) {
    for (const int face : {0, 1}) {
      Glyph glyph = area < kMostFurtherTexels ? faces[face].draw(letter, line_height) : Glyph();
      area += double(glyph.coverage.size());
      const int rectangle = atlas.AddCustomRectFontGlyph(atlas.Fonts[face], code, glyph.size.x, glyph.size.y,
                                                         glyph.advance, to_imgui(glyph.offset));
      glyphs[rectangle] = std::move(glyph);
    }
  }
  if (!atlas.Build() || atlas.TexPixelsAlpha8 == nullptr) return false;
  for (const auto& [rectangle, glyph] : glyphs) {
    const ImFontAtlasCustomRect& place = *atlas.GetCustomRectByIndex(rectangle);
    for (std::size_t y = 0; place.IsPacked() && y < place.Height; ++y) {
      std::copy_n(&glyph.coverage[y * place.Width], place.Width,
                  atlas.TexPixelsAlpha8 + (place.Y + y) * atlas.TexWidth + place.X);
    }
  }
  return true;
}

bool build_fonts(ImFontAtlas& atlas, double scale, const ImWchar* ranges, const Letters& letters, bool with_icons) {
  atlas.Clear();
  // ImGui's FreeType builder overruns its buffer on a glyph above 256 x 256 pixels. Large fonts need no hinting, and
  // are left to the default builder, stb_truetype.
  atlas.FontBuilderIO = scale <= 4 ? ImGuiFreeType::GetBuilderForFreeType() : nullptr;
  atlas.FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
  add_font(atlas, voxloupe_regular_font, voxloupe_regular_font_size, kLineHeight * scale, ranges, false);
  if (with_icons) add_font(atlas, voxloupe_icon_font, voxloupe_icon_font_size, 14 * scale, kIconRanges, true);
  add_font(atlas, voxloupe_bold_font, voxloupe_bold_font_size, kLineHeight * scale, ranges, false);
  return build_with_letters(atlas, std::round(kLineHeight * scale), letters);
}

}  // namespace

void load_fonts(double scale) { build_fonts(*ImGui::GetIO().Fonts, scale, kTextRanges, further_letters, true); }

bool fonts_lack_letters() {
  Letters wanted = take_wanted_letters();
  std::erase_if(wanted, [](const auto& entry) {
    return !further_letters.contains(entry.first) && regular_font()->FindGlyphNoFallback(entry.first) != nullptr;
  });
  if (std::ranges::includes(further_letters, wanted)) return false;
  if (further_letters.size() + wanted.size() <= kMostFurtherLetters) wanted.merge(further_letters);
  further_letters = std::move(wanted);
  return true;
}

bool load_text_fonts(ImFontAtlas& atlas, double scale, const ImWchar* ranges, const Letters& letters) {
  return build_fonts(atlas, scale, ranges, letters, false);
}

ImFont* regular_font() { return ImGui::GetIO().Fonts->Fonts[0]; }
ImFont* bold_font() { return ImGui::GetIO().Fonts->Fonts[1]; }
double ui_scale() { return regular_font()->FontSize / kLineHeight; }

}  // namespace voxloupe
