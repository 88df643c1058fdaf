#include "viewer/ui/fonts.hpp"

#include <imgui_freetype.h>

// The assembler copies a file into the program, followed by its length.
#define VOXLOUPE_EMBED(name, path)                                     \
  asm(".pushsection .rodata\n" #name ": .incbin \"" path               \
      "\"\n1:\n"                                                       \
      ".balign 4\n" #name "_size: .int 1b - " #name "\n.popsection");  \
  extern "C" __attribute__((visibility("hidden"))) const char(name)[]; \
  extern "C" __attribute__((visibility("hidden"))) const int name##_size

VOXLOUPE_EMBED(voxloupe_regular_font, VOXLOUPE_FONT_REGULAR);
VOXLOUPE_EMBED(voxloupe_bold_font, VOXLOUPE_FONT_BOLD);
VOXLOUPE_EMBED(voxloupe_icon_font, VOXLOUPE_FONT_ICONS);

namespace voxloupe {
namespace {

constexpr float kLineHeight = 17;  // Inter's, for 14 px type

// Latin, Greek, Cyrillic, punctuation, arrows and mathematical signs.
constexpr ImWchar kTextRanges[] = {0x20, 0x17f, 0x391, 0x3c9, 0x400, 0x45f, 0x2010, 0x203a, 0x2190, 0x2265, 0};
constexpr ImWchar kIconRanges[] = {0xf000, 0xf2e0, 0};

void add_font(const char* data, int bytes, double size, const ImWchar* ranges, bool merge) {
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.MergeMode = merge;
  ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(data), bytes, float(size), &config, ranges);
}

}  // namespace

void load_fonts(double scale) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
  atlas.FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType();
  atlas.FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
  const double height = std::round(kLineHeight * scale);
  add_font(voxloupe_regular_font, voxloupe_regular_font_size, height, kTextRanges, false);
  add_font(voxloupe_icon_font, voxloupe_icon_font_size, std::round(14 * scale), kIconRanges, true);
  add_font(voxloupe_bold_font, voxloupe_bold_font_size, height, kTextRanges, false);
  atlas.Build();
}

ImFont* regular_font() { return ImGui::GetIO().Fonts->Fonts[0]; }
ImFont* bold_font() { return ImGui::GetIO().Fonts->Fonts[1]; }
double ui_scale() { return regular_font()->FontSize / kLineHeight; }

}  // namespace voxloupe
