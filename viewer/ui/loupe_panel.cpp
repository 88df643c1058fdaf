#include "viewer/state/plane_edits.hpp"
#include "viewer/ui/chrome.hpp"
#include "viewer/ui/field_commands.hpp"
#include "viewer/ui/number_fields.hpp"
#include "viewer/ui/panes/compare_picture.hpp"

namespace voxloupe {
namespace {

constexpr const char* kLoupeLabel = "\uf002  Loupe";
constexpr const char* kPinIcon = "\uf08d";

// Where the columns start, at scale 1.
constexpr double kReadingColumn = 76;
constexpr double kWeightColumn = 118;
constexpr double kCornerValueColumn = 176;

void loupe_rule() {
  ImGui::Dummy({0, px(3)});
  ImGui::Separator();
  ImGui::Dummy({0, px(3)});
}

/// Wraps between the items of a list. ImGui would also break a number after its point.
void listed_text(std::string words, ImU32 ink) {
  const float width = ImGui::GetContentRegionAvail().x;
  std::size_t line = 0;
  for (std::size_t space = words.find(' '); space != std::string::npos; space = words.find(' ', space + 1)) {
    const std::size_t end = std::min(words.find(' ', space + 1), words.size());
    if (ImGui::CalcTextSize(&words[line], &words[end]).x <= width) continue;
    words[space] = '\n';
    line = space + 1;
  }
  text_lines(words, ink, false);
}

void loupe_line(Ui& ui, const char* label, const std::string& id, const std::string& words, const Tip& tip,
                bool lit = false) {
  ImGui::BeginGroup();
  text(label, lit ? color::kAccent : color::kDim);
  ImGui::SameLine(px(kReadingColumn));
  listed_text(ui.texts["loupe." + id] = words, color::kText);
  ImGui::EndGroup();
  describe(ui, "loupe." + id, tip);
}

void draw_loupe_title(Ui& ui, bool left) {
  const float end = row_end() - 2 * ImGui::GetFrameHeight();
  const bool pinned = ui.view().loupe_pin.has_value();
  ImGui::AlignTextToFramePadding();
  ImGui::PushFont(bold_font());
  text("Loupe");
  ImGui::PopFont();
  ImGui::SameLine(0, px(8));
  const char* place = pinned ? "pinned" : ui.pointed_at ? "at the pointer" : "at the crosshair";
  text(fmt::format("{}{}", place, !comparing(ui) ? "" : left ? ", left" : ", right"), color::kDim);
  ImGui::SameLine(end);
  const Tip tip{pinned ? "Follow the pointer again" : "Keep this point. The key pins the one under the pointer.", "P"};
  if (icon_button(ui, "loupe.pin", kPinIcon, tip, pinned ? color::kAccent : color::kDim)) toggle_loupe_pin(ui);
  ImGui::SameLine(0, 0);
  if (icon_button(ui, "loupe.close", icon::kClose, {"Close the loupe", "I"}))
    ui.workspace.arrangement.show_loupe = false;
}

void draw_fetch(Ui& ui, const LoupeTable& table) {
  loupe_line(ui, "tex3D at", "coordinates", table.coordinates, {"The coordinates as the texture unit gets them"});
  loupe_line(ui, "In effect", "mode", table.mode + (table.normalized ? "; normalised" : "; unnormalised"),
             {"The address modes that act, and the kind of coordinates"});
  loupe_line(ui, "Fraction", "fraction", table.fraction,
             {"How far the point is from the lower texel's centre to the upper one's, in 256ths"});
}

void draw_corners(Ui& ui, const LoupeTable& table) {
  const auto cells = [](std::string_view texel, std::string_view weight, std::string_view values, ImU32 ink) {
    text(texel, ink);
    ImGui::SameLine(px(kWeightColumn + 4));
    text(weight, ink);
    ImGui::SameLine(px(kCornerValueColumn));
    listed_text(std::string(values), ink);
  };
  cells("Texel", "of 256", "Value", color::kDim);
  for (std::size_t i = 0; i < table.corners.size(); ++i) {
    const LoupeTable::Corner& corner = table.corners[i];
    const glm::dvec2 bar(ImGui::GetWindowPos().x + px(kWeightColumn), ImGui::GetCursorScreenPos().y);
    const glm::dvec2 size(px(kCornerValueColumn - kWeightColumn - 10) * corner.weight / 256.0, ImGui::GetFontSize());
    ImGui::GetWindowDrawList()->AddRectFilled(to_imgui(bar), to_imgui(bar + glm::ceil(size)),
                                              faded(color::kAccent, 0.35));
    cells(corner.texel, std::to_string(corner.weight), corner.values, corner.weight > 0 ? color::kText : color::kDim);
    ui.texts[fmt::format("loupe.corner.{}", i)] = fmt::format("{}|{}|{}", corner.texel, corner.weight, corner.values);
  }
}

void draw_results(Ui& ui, const LoupeTable& table, Filter shown) {
  const auto result = [&](const char* label, Filter filter, const char* tip) {
    loupe_line(ui, label, std::string(name_of(filter)), table.results[int(filter)], {tip}, filter == shown);
  };
  result("Point", Filter::Point, "The texel that holds the point");
  result("Hardware", Filter::Linear, "The texture unit's linear filter, with the weights above");
  result("Exact", Filter::Exact, "Trilinear, with weights of full precision");
  result("Cubic", Filter::Cubic, "The cubic B-spline through the voxels' values");
  loupe_line(ui, "Rounding", "rounding", table.rounding, {"The hardware's result less the exact one"});
}

void draw_reading(Ui& ui, const Scene& scene) {
  View& view = ui.view();
  const Layer* layer = inspected_layer(scene, ui.workspace.selected_index());
  if (layer == nullptr) return wrapped_text("No layer is visible.");
  if (scene.layers.size() > 1) text(elided(layer->volume.name, ImGui::GetContentRegionAvail().x), color::kDim);

  const Space space = scene.sampler.space;
  glm::dvec3 point = point_in_space(view.base(), space, loupe_point(ui));
  const double speed = has_plane(view) ? glm::length(view.plane.x_delta) : 0.01;
  if (vector_field(ui, "loupe.at", point, {speed, 7},
                   {"The point, in the sampler's space. Typing or dragging pins it."})) {
    view.loupe_pin = transform_point(world_from_space(view.base(), space), point);
  }
  ImGui::Dummy({0, px(2)});
  const auto& reading = ui.readings.loupe({values_of(*layer), view.base(), scene.sampler, point});
  if (!reading.problem.empty()) return remark(icon::kWarning, color::kError, reading.problem);
  const std::optional<LoupeTable>& table = reading.values;
  if (!table) return;
  draw_fetch(ui, *table);
  loupe_rule();
  draw_corners(ui, *table);
  loupe_rule();
  draw_results(ui, *table, layer->style == LayerStyle::Image ? scene.sampler.filter : Filter::Point);
  loupe_rule();
  if (button(ui, "loupe.copy", "Copy as CUDA", {kCopyAsCudaTip})) ui.attempt([&] { copy_as_cuda(ui); });
  // Last, so that the numbers stay where they are as the pointer moves.
  if (effective_address(scene.sampler) != scene.sampler.address) {
    remark(icon::kInfo, color::kAccent, "Wrap and mirror act as clamp with unnormalised coordinates.");
  }
  if (table->empty) remark(icon::kInfo, color::kAccent, "Outside the volume, where None shows nothing.");
}

}  // namespace

void draw_loupe_switch(Ui& ui, glm::dvec2 corner) {
  if (ui.view().empty()) return;
  bool& shown = ui.workspace.arrangement.show_loupe;
  const float width = px(84);
  ImGui::SetCursorScreenPos(to_imgui(corner - glm::dvec2(width, 0)));
  ImGui::PushStyleColor(ImGuiCol_Text, shown ? color::kAccent : color::kDim);
  shown ^= button(ui, "loupe.show", kLoupeLabel,
                  {"The texels, weights and results of the fetch under the pointer", "I"}, width);
  ImGui::PopStyleColor();
}

void draw_loupe(Ui& ui, const Rect& area) {
  begin_area("loupe", area, color::kPanel, {px(14), px(6)}, 0);
  ui.rects["loupe"] = area;
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(5), px(4)});
  const bool left = ui.hovered_pane == PaneId::Compared;
  draw_loupe_title(ui, left);
  draw_reading(ui, comparing(ui) ? side_scene(ui.view(), left ? Side::Left : Side::Right) : ui.view().scene);
  ImGui::PopStyleVar();
  ImGui::End();
}

}  // namespace voxloupe
