#pragma once

#include <imgui.h>

#include <cmath>

#include "viewer/ui/escaping.hpp"

namespace voxloupe {

/// Replaces ImGui's fonts with ones for a display scale. Call it between frames.
void load_fonts(double scale);

/// Whether the frame that has just ended wanted letters that the fonts lack. The next load_fonts adds them.
bool fonts_lack_letters();

/// Makes the regular and the bold font, without icons, in another atlas. Returns whether that worked.
bool load_text_fonts(ImFontAtlas& atlas, double scale, const ImWchar* ranges, const Letters& letters);

/// The regular font has the icons too.
ImFont* regular_font();
ImFont* bold_font();

/// The scale that the fonts were loaded for.
double ui_scale();

/// A length given at scale 1, in whole pixels.
inline float px(double length) { return float(std::round(length * ui_scale())); }

/// Font Awesome 4's glyphs.
namespace icon {
constexpr const char* kClose = "\uf00d";
constexpr const char* kCrosshair = "\uf05b";
constexpr const char* kDisc = "\uf111";
constexpr const char* kDown = "\uf107";
constexpr const char* kHidden = "\uf070";
constexpr const char* kInfo = "\uf05a";
constexpr const char* kLeft = "\uf104";
constexpr const char* kMaximize = "\uf065";
constexpr const char* kPause = "\uf04c";
constexpr const char* kPlay = "\uf04b";
constexpr const char* kPlot = "\uf201";
constexpr const char* kRestore = "\uf066";
constexpr const char* kRight = "\uf105";
constexpr const char* kRing = "\uf10c";
constexpr const char* kSave = "\uf0c7";
constexpr const char* kStep = "\uf051";
constexpr const char* kUp = "\uf106";
constexpr const char* kVisible = "\uf06e";
constexpr const char* kWarning = "\uf071";
}  // namespace icon

}  // namespace voxloupe
