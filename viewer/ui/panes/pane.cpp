#include "viewer/ui/panes/pane.hpp"

#include "viewer/ui/escaping.hpp"
#include "viewer/ui/panes/compare_picture.hpp"
#include "viewer/ui/panes/streaming_overlay.hpp"
#include "viewer/ui/panes/texels.hpp"

namespace voxloupe {

std::optional<ImGuiMouseButton> Pane::pan_button() const {
  if (pressed(ImGuiMouseButton_Middle)) return ImGuiMouseButton_Middle;
  if (pressed(ImGuiMouseButton_Left) && ImGui::GetIO().KeyShift) return ImGuiMouseButton_Left;
  return std::nullopt;
}

void Pane::begin_drag(ImGuiMouseButton button, Drag::Apply apply, ImGuiMouseCursor cursor) const {
  ui.drag = {std::move(apply), id, button, cursor, ui.view(), ui.view(), canvas.area.origin, pointer(), pointer()};
}

void Pane::draw_picture(const PictureRequest& request, const Strokes& strokes) const {
  if (comparing(ui)) return draw_compared_picture(*this, request, strokes);
  draw_request(request, strokes);
}

void Pane::draw_request(const PictureRequest& request, const Strokes& strokes, const std::string& suffix) const {
  const std::string name = std::string(name_of(id)) + suffix;
  draw_message(ui.services.draw_picture(name, request, strokes, canvas.list, canvas.area));
  if (const auto* slice = std::get_if<SliceRequest>(&request)) draw_texels(*this, *slice, name);
  draw_streaming_overlay(*this, request, ui.services.picture_note(name));
}

void Pane::draw_message(const std::string& message) const {
  if (message.empty()) return;
  const std::string words = escaped(ui.texts[std::string(name_of(id)) + ".message"] = message);
  const auto width = float(size().x * 0.8);
  const glm::dvec2 extent = from_imgui(ImGui::CalcTextSize(words.c_str(), nullptr, false, width));
  canvas.list.AddText(canvas.font, canvas.font->FontSize, to_imgui(glm::round(canvas.area.center() - extent / 2.0)),
                      color::kDim, words.c_str(), nullptr, width);
}

void Pane::hint_drag(const Tip& tip) const {
  ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  tooltip(ui, tip);
}

void Pane::name_handle(const std::string& name, glm::dvec2 position) const {
  ui.rects[fmt::format("{}.{}", name_of(id), name)] = {canvas.area.origin + position};
}

}  // namespace voxloupe
