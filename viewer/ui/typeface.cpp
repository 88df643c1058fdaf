#include "viewer/ui/typeface.hpp"

#include <fontconfig/fontconfig.h>
#include <freetype/freetype.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <span>

#include "core/support/error.hpp"

namespace voxloupe {

template <auto Destroy>
struct DestroyedBy {
  void operator()(auto* owned) const { Destroy(owned); }
};

namespace {

template <class T, auto Destroy>
using Owned = std::unique_ptr<T, DestroyedBy<Destroy>>;
using FontList = Owned<FcFontSet, FcFontSetDestroy>;
using FontFace = Owned<FT_FaceRec_, FT_Done_Face>;

/// All of the system's fonts, with those first that suit the user's language and are most like a sans serif.
FontList list_system_fonts(bool bold) {
  static const Owned<FcConfig, FcConfigDestroy> config(FcInitLoadConfigAndFonts());
  const Owned<FcPattern, FcPatternDestroy> wish(
      FcNameParse(reinterpret_cast<const FcChar8*>(bold ? "sans\\-serif:semibold" : "sans\\-serif")));
  if (!config || !wish) return nullptr;
  FcConfigSubstitute(config.get(), wish.get(), FcMatchPattern);
  FcDefaultSubstitute(wish.get());
  FcResult result{};
  return FontList(FcFontSort(config.get(), wish.get(), FcFalse, nullptr, &result));
}

bool has_letter(const FcPattern* font, char32_t letter) {
  FcCharSet* letters = nullptr;
  FcBool coloured = FcFalse;
  FcPatternGetBool(font, FC_COLOR, 0, &coloured);
  return coloured == FcFalse && FcPatternGetCharSet(font, FC_CHARSET, 0, &letters) == FcResultMatch &&
         FcCharSetHasChar(letters, letter) == FcTrue;
}

/// Null for a file that cannot be read.
FontFace open_face(FT_Library library, const FcPattern* font) {
  FcChar8* path = nullptr;
  int index = 0;
  FT_Face face = nullptr;
  FcPatternGetInteger(font, FC_INDEX, 0, &index);
  if (FcPatternGetString(font, FC_FILE, 0, &path) != FcResultMatch) return nullptr;
  return FontFace(FT_New_Face(library, reinterpret_cast<const char*>(path), index, &face) == 0 ? face : nullptr);
}

/// Nothing unless the face has an outline for the letter.
std::optional<Glyph> draw_glyph(FT_Face face, char32_t letter, double em, int ascent) {
  if (face == nullptr || !FT_IS_SCALABLE(face) || FT_Get_Char_Index(face, letter) == 0) return std::nullopt;
  if (FT_Set_Char_Size(face, 0, std::lround(64 * em), 72, 72) != 0) return std::nullopt;
  if (FT_Load_Char(face, letter, FT_LOAD_RENDER | FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT) != 0) return std::nullopt;
  const FT_GlyphSlotRec& slot = *face->glyph;
  const FT_Bitmap& bitmap = slot.bitmap;
  Glyph glyph{.offset = {slot.bitmap_left, ascent - slot.bitmap_top}, .advance = std::ceil(float(slot.advance.x) / 64)};
  if (bitmap.width == 0 || bitmap.rows == 0) return glyph;
  glyph.size = {bitmap.width, bitmap.rows};
  glyph.coverage.clear();
  for (std::ptrdiff_t y = 0; y < glyph.size.y; ++y)
    std::copy_n(bitmap.buffer + y * bitmap.pitch, bitmap.width, std::back_inserter(glyph.coverage));
  return glyph;
}

}  // namespace

struct Typeface::Faces {
  bool bold;
  Owned<FT_LibraryRec_, FT_Done_FreeType> library;
  FontFace own;
  FontList system;
  std::map<const FcPattern*, FontFace> opened;
};

Typeface::Typeface(std::string_view font, bool bold) : faces_(std::make_unique<Faces>()) {
  faces_->bold = bold;
  FT_Library library = nullptr;
  FT_Face face = nullptr;
  if (FT_Init_FreeType(&library) != 0) fail("FreeType could not start");
  faces_->library.reset(library);
  if (FT_New_Memory_Face(library, reinterpret_cast<const FT_Byte*>(font.data()), FT_Long(font.size()), 0, &face) != 0)
    fail("FreeType could not read the window's font");
  faces_->own.reset(face);
}

Typeface::~Typeface() = default;

Glyph Typeface::draw(char32_t letter, double line_height) {
  FT_Face own = faces_->own.get();
  const double unit = line_height / (own->ascender - own->descender);
  const auto draw_with = [&](FT_Face face, char32_t shown) {
    return draw_glyph(face, shown, unit * own->units_per_EM, int(std::ceil(unit * own->ascender)));
  };
  if (auto glyph = draw_with(own, letter)) return *glyph;
  if (!faces_->system) faces_->system = list_system_fonts(faces_->bold);
  const FcFontSet* system = faces_->system.get();
  for (const FcPattern* font : system != nullptr ? std::span(system->fonts, system->nfont) : std::span<FcPattern*>()) {
    if (!has_letter(font, letter)) continue;
    FontFace& face = faces_->opened[font];
    if (!face) face = open_face(faces_->library.get(), font);
    if (auto glyph = draw_with(face.get(), letter)) return *glyph;
  }
  return draw_with(own, U'□').value_or(Glyph());
}

}  // namespace voxloupe
