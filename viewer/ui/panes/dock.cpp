#include "viewer/state/measuring.hpp"
#include "viewer/ui/choices.hpp"
#include "viewer/ui/panes/strips.hpp"

namespace voxloupe {
namespace {

constexpr double kDockHeight = 180;
constexpr double kDockHeading = 34;

void draw_results(Ui& ui, const Rect& dock) {
  const std::vector<std::string>& results = ui.workspace.results;
  ImGui::SetCursorScreenPos(to_imgui({dock.end().x - px(143), dock.origin.y + px(4)}));
  if (button(ui, "results.copy", "Copy", {"Put all results on the clipboard, one to a line"}, px(106))) {
    std::string lines;
    for (const std::string& result : results) lines += result + "\n";
    ImGui::SetClipboardText(lines.c_str());
    ui.confirm("The results are on the clipboard.");
  }
  ImGui::SetCursorScreenPos(to_imgui(dock.origin + glm::dvec2(px(12), px(kDockHeading))));
  if (ImGui::BeginChild("results", to_imgui(dock.size - glm::dvec2(px(16), px(kDockHeading + 4))))) {
    // The latest is first, so that it needs no scrolling.
    for (std::size_t i = results.size(); i-- > 0;)
      wrapped_text(results[i], i + 1 == results.size() ? color::kText : color::kDim);
  }
  ImGui::EndChild();
}

}  // namespace

void draw_dock(Ui& ui, Rect& area) {
  Workspace& workspace = ui.workspace;
  const bool has_profile = workspace.arrangement.show_profile && latest_ruler(ui.view()) != nullptr;
  const bool has_results = !workspace.results.empty();
  if ((!has_profile && !has_results) || area.size.y < px(kDockHeight + 80)) return;
  const double lines = double(workspace.results.size()) * ImGui::GetTextLineHeightWithSpacing() + px(kDockHeading + 8);
  const Rect dock = take_strip(area, has_profile ? px(kDockHeight) : std::min<double>(lines, px(kDockHeight)), px(1));
  const Canvas canvas{*ImGui::GetWindowDrawList(), dock, ui_scale(), regular_font(), bold_font()};
  canvas.box({0, 0}, dock.size, color::kPanel);

  double title_x = px(12);
  if (has_profile && has_results) {
    const Choice tabs[] = {{"Profile", {"The values along the last ruler"}}, {"Results", {"What has been measured"}}};
    ImGui::SetCursorScreenPos(to_imgui(dock.origin + glm::dvec2(px(8), px(4))));
    if (const auto picked = segmented(ui, "dock", tabs, int(workspace.shows_results), natural_width(tabs)))
      workspace.shows_results = *picked == 1;
    title_x += natural_width(tabs) + px(8);
  }
  const bool shows_results = has_results && (workspace.shows_results || !has_profile);
  if (!has_profile) canvas.text({title_x, px(8)}, {0, 0}, "Results", color::kText, true);
  shows_results ? draw_results(ui, dock) : draw_profile(ui, canvas, title_x);

  ImGui::SetCursorScreenPos(to_imgui({dock.end().x - px(33), dock.origin.y + px(4)}));
  if (shows_results) {
    if (icon_button(ui, "results.close", icon::kClose, {"Clear the results"})) workspace.results.clear();
  } else if (icon_button(ui, "profile.close", icon::kClose, {"Close the profile", "Shift+P"})) {
    workspace.arrangement.show_profile = false;
  }
}

}  // namespace voxloupe
