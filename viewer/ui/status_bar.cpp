#include "core/scene/layer_look.hpp"
#include "viewer/state/captions.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/ui/chrome.hpp"
#include "viewer/ui/widgets.hpp"

namespace voxloupe {
namespace {

/// Fields keep a least width, so that those after them stay still while the numbers change.
void field(Ui& ui, const std::string& id, const char* label, const std::string& value, double least_width) {
  const float start = ImGui::GetCursorPosX();
  text(label, color::kDim);
  ImGui::SameLine();
  text(value);
  ui.texts["status." + id] = value;
  ui.texts["status." + id + ".label"] = label;
  ImGui::SameLine(0, px(20));
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), start + px(least_width)));
}

/// The values of a moment ago stand in for those that are being read, so that the text does not flicker.
std::vector<std::string> value_texts(Ui& ui, const Readout& readout) {
  constexpr std::chrono::milliseconds kLongestStale{100};
  const Readings::Stored& reading = ui.readings.stored_values(readout.voxels);
  const bool is_recent = reading.current || Clock::now() < reading.asked_at + kLongestStale;
  if (!reading.current && is_recent) ui.wake_in(std::chrono::duration<double>(kLongestStale).count());
  if (is_recent && reading.values && reading.values->size() == readout.voxels.size()) return *reading.values;
  return std::vector<std::string>(readout.voxels.size(), reading.current ? reading.problem : "…");
}

/// With several layers, each value follows a dot of its layer's colour, and its tooltip names the layer.
void draw_values(Ui& ui, const Readout& readout) {
  const std::vector<Layer>& layers = ui.view().scene.layers;
  const std::vector<std::string> values = value_texts(ui, readout);
  text("Value", color::kDim);
  std::string& all = ui.texts["status.value"];
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Layer& layer = layers[readout.layers[i]];
    const bool dotted = layers.size() > 1 && is_color_mapped(layer);
    ImGui::SameLine(0, px((i > 0 ? 14 : 6) + (dotted ? 12 : 0)));
    if (dotted) {
      const glm::dvec2 center = from_imgui(ImGui::GetCursorScreenPos()) + glm::dvec2(-px(8), ImGui::GetFontSize() / 2);
      ImGui::GetWindowDrawList()->AddCircleFilled(to_imgui(center), px(4), to_color(map_color(layer, 0.8F)));
    }
    text(values[i]);
    describe(ui, fmt::format("status.value.{}", i), {layer.volume.name});
    all += (i > 0 ? "  ·  " : "") + values[i];
  }
  ImGui::SameLine(0, px(20));
}

void draw_readout(Ui& ui) {
  const View& view = ui.view();
  if (!has_plane(view)) return;
  const Readout readout = read_out(view, ui.pointed_at.value_or(crosshair_on_plane(view)));
  field(ui, "voxel", ui.pointed_at ? "Voxel" : "Crosshair", readout.voxel.empty() ? "outside" : readout.voxel, 180);
  const char* space = view.scene.sampler.space == Space::Texel ? "Texel" : "Normalised";
  const bool has_world = !readout.position.empty();
  field(ui, "position", has_world ? "World" : space, has_world ? readout.position : readout.point, 250);
  if (!readout.voxels.empty()) draw_values(ui, readout);
  // Last, since a narrow window has more need of the values.
  if (has_world && !readout.point.empty()) {
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), px(590)));
    field(ui, "point", space, readout.point, 0);
  }
}

}  // namespace

void draw_status_bar(Ui& ui, const Rect& area) {
  const RenderStatus& status = ui.services.render_status();
  std::string path = status.path.empty() ? "Starting…" : status.path;
  if (status.paged) path += ", slices read on demand";
  if (status.milliseconds > 0)
    path += fmt::format(", {:.{}f} ms", status.milliseconds, status.milliseconds < 10 ? 1 : 0);

  begin_area("status", area, color::kBar, {px(14), std::floor((area.size.y - ImGui::GetFontSize()) / 2)});
  const float right = float(area.size.x) - px(14);
  const auto start_of = [&](const std::string& words) { return right - ImGui::CalcTextSize(words.c_str()).x; };
  ImGui::PushClipRect(to_imgui(area.origin), {start_of(path) - px(16), float(area.end().y)}, true);
  draw_readout(ui);
  ImGui::PopClipRect();

  // The reason for a slower path is spelled out where there is room.
  const std::string explained = fmt::format("{} ({})", path, status.reason);
  if (status.degraded && !status.reason.empty() && start_of(explained) > std::max(ImGui::GetCursorPosX(), px(640))) {
    path = explained;
  }
  ImGui::SetCursorPosX(start_of(path));
  text(path, color::kDim);
  ui.texts["status.path"] = path;
  describe(ui, "status.path", {.text = status.device, .more = status.reason});
  ImGui::End();
}

}  // namespace voxloupe
