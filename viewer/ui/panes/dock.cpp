#include "viewer/state/measuring.hpp"
#include "viewer/ui/choices.hpp"
#include "viewer/ui/history_actions.hpp"
#include "viewer/ui/measure_actions.hpp"
#include "viewer/ui/panes/strips.hpp"

namespace voxloupe {
namespace {

constexpr double kDockHeight = 180;
constexpr double kDockHeading = 34;

void draw_results(Ui& ui, const Rect& dock) {
  const std::vector<std::string>& results = ui.workspace.results;
  if (dock_button(ui, dock, "results.copy", "Copy", {"Put all results on the clipboard, one to a line"})) {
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

/// Returns where the title of the page may begin.
double draw_tabs(Ui& ui, const Rect& dock, const std::vector<DockPage>& pages, DockPage shown) {
  if (pages.size() < 2) return px(12);
  const Choice all[] = {{"Profile", {"The values along the last ruler"}},
                        {"History", {"The values by step"}},
                        {"Labels", {"The volume and the values of each label", "Shift+T"}},
                        {"Regions", {"The values in each sphere and box"}},
                        {"Results", {"What has been measured"}}};
  std::vector<Choice> tabs(pages.size());
  std::ranges::transform(pages, tabs.begin(), [&](DockPage page) { return all[int(page)]; });
  ImGui::SetCursorScreenPos(to_imgui(dock.origin + glm::dvec2(px(8), px(4))));
  const auto current = int(std::ranges::find(pages, shown) - pages.begin());
  if (const auto picked = segmented(ui, "dock", tabs, current, natural_width(tabs)))
    ui.workspace.dock_page = pages[*picked];
  return px(20) + natural_width(tabs);
}

void draw_close_button(Ui& ui, const Rect& dock, DockPage page) {
  Workspace& workspace = ui.workspace;
  ImGui::SetCursorScreenPos(to_imgui({dock.end().x - px(33), dock.origin.y + px(4)}));
  if (page == DockPage::Results) {
    if (icon_button(ui, "results.close", icon::kClose, {"Clear the results"})) workspace.results.clear();
  } else if (page == DockPage::History) {
    if (icon_button(ui, "plot.close", icon::kClose, {"Close the plots", "T"})) toggle_history_plot(ui);
  } else if (page == DockPage::Labels) {
    if (icon_button(ui, "labels.close", icon::kClose, {"Close the table", "Shift+T"})) toggle_label_table(ui);
  } else if (page == DockPage::Regions) {
    if (icon_button(ui, "regions.close", icon::kClose, {"Close the table; the regions stay"})) {
      workspace.arrangement.show_regions = false;
      ui.controller.tables().forget(Tables::Subject::Regions);
    }
  } else if (icon_button(ui, "profile.close", icon::kClose, {"Close the profile", "Shift+P"})) {
    workspace.arrangement.show_profile = false;
  }
}

}  // namespace

void draw_dock(Ui& ui, Rect& area) {
  Workspace& workspace = ui.workspace;
  const Layer* plotted = workspace.arrangement.show_history ? plotted_layer(ui) : nullptr;
  std::vector<DockPage> pages;
  if (workspace.arrangement.show_profile && latest_ruler(ui.view()) != nullptr) pages.push_back(DockPage::Profile);
  if (plotted != nullptr) pages.push_back(DockPage::History);
  Layer* labels = workspace.arrangement.show_labels && with_volume(ui) ? active_label_layer(ui) : nullptr;
  if (labels != nullptr) pages.push_back(DockPage::Labels);
  if (workspace.arrangement.show_regions && with_volume(ui) && !ui.view().regions.empty())
    pages.push_back(DockPage::Regions);
  if (!workspace.results.empty()) pages.push_back(DockPage::Results);
  if (pages.empty() || area.size.y < px(kDockHeight + 80)) return;

  const bool has_plot = pages.front() != DockPage::Results;
  double lines = px(kDockHeading + 8);
  for (const std::string& result : workspace.results) {
    lines += ImGui::CalcTextSize(result.c_str(), nullptr, false, float(area.size.x) - px(16)).y +
             ImGui::GetStyle().ItemSpacing.y;
  }
  double height = has_plot ? px(kDockHeight) : std::min<double>(lines, px(kDockHeight));
  if (labels != nullptr) height = std::max(height, std::round(area.size.y / 3));
  const Rect dock = take_strip(area, height);
  const Canvas canvas = window_canvas(dock);

  const DockPage page = std::ranges::count(pages, workspace.dock_page) > 0 ? workspace.dock_page : pages.front();
  const double title_x = draw_tabs(ui, dock, pages, page);
  if (!has_plot) canvas.text({title_x, px(8)}, {0, 0}, "Results", color::kText, true);
  if (page == DockPage::Profile) draw_profile(ui, canvas, title_x);
  if (page == DockPage::History && plotted != nullptr) draw_history_plot(ui, *plotted, canvas, title_x);
  if (page == DockPage::Labels && labels != nullptr) draw_label_table(ui, *labels, canvas, title_x);
  if (page == DockPage::Regions) draw_region_table(ui, canvas, title_x);
  if (page == DockPage::Results) draw_results(ui, dock);
  draw_close_button(ui, dock, page);
}

}  // namespace voxloupe
