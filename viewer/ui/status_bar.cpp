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
  ImGui::SameLine(0, px(20));
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), start + px(least_width)));
}

void draw_readout(Ui& ui) {
  const View& view = ui.view();
  if (!has_plane(view)) return;
  Readout readout;
  ui.attempt([&] { readout = read_out(view, ui.pointed_at.value_or(crosshair_on_plane(view))); });
  std::string values;
  for (const std::string& value : readout.values) values += (values.empty() ? "" : "  ·  ") + value;
  field(ui, "voxel", ui.pointed_at ? "Voxel" : "Crosshair", readout.voxel.empty() ? "outside" : readout.voxel, 180);
  field(ui, "position", "Position", readout.position, 250);
  if (!values.empty()) field(ui, "value", "Value", values, 0);
}

}  // namespace

void draw_status_bar(Ui& ui, const Rect& area) {
  const RenderStatus& status = ui.services.render_status();
  std::string path = status.path.empty() ? "Starting…" : status.path;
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
  describe(ui, "status.path", {status.reason.empty() ? status.device : status.device + "\n" + status.reason});
  ImGui::End();
}

}  // namespace voxloupe
