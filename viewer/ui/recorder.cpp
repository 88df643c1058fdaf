#include "viewer/ui/recorder.hpp"

#include <imgui_internal.h>

#include "core/support/error.hpp"
#include "viewer/ui/fonts.hpp"

namespace voxloupe {

Recorder::Recorder(double scale, const std::string& names) : scale_(scale) {
  ImFontGlyphRangesBuilder builder;
  for (ImWchar letter = ' '; letter <= '~'; ++letter) builder.AddChar(letter);
  builder.AddText("°±µμ·×²³Å−–…");
  builder.BuildRanges(&ranges_);
  atlas_.TexDesiredWidth = scale > 8 ? 8192 : 0;  // an atlas is at most 32768 texels high
  if (!load_text_fonts(atlas_, scale, ranges_.Data, letters_of(names)))
    fail("The fonts for the annotations could not be made.");
  unsigned char* texels = nullptr;
  atlas_.GetTexDataAsAlpha8(&texels, &letters_->size.x, &letters_->size.y);
  letters_->texels.assign(texels, texels + std::size_t(letters_->size.x) * letters_->size.y);
}

Drawing Recorder::record(glm::ivec2 size, const std::function<void(const Canvas&)>& draw,
                         std::span<const std::uint32_t> beneath) const {
  ImDrawListSharedData shared;
  shared.SetCircleTessellationMaxError(0.3F);  // ImGui's default, in pixels
  ImDrawList list(&shared);
  list._ResetForNewFrame();
  // Lines get their soft edges from triangles, and not from the window's texture.
  list.Flags = ImDrawListFlags_AntiAliasedLines | ImDrawListFlags_AntiAliasedFill | ImDrawListFlags_AllowVtxOffset;
  list.PushTextureID(atlas_.TexID);
  list.PushClipRect({0, 0}, to_imgui(size));
  draw({list, {{0, 0}, size}, scale_, atlas_.Fonts[0], atlas_.Fonts[1], beneath, size});

  Drawing drawing{.letters = letters_};
  drawing.corners.reserve(list.IdxBuffer.Size);
  for (const ImDrawCmd& command : list.CmdBuffer) {
    for (unsigned i = 0; i < command.ElemCount; ++i) {
      const ImDrawVert& vertex = list.VtxBuffer.Data[command.VtxOffset + list.IdxBuffer.Data[command.IdxOffset + i]];
      drawing.corners.push_back(
          {from_imgui(vertex.pos), from_imgui(vertex.uv) * glm::dvec2(letters_->size), vertex.col});
    }
  }
  return drawing;
}

}  // namespace voxloupe
