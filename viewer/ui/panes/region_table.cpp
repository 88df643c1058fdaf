#include "viewer/state/captions.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/ui/number_fields.hpp"
#include "viewer/ui/panes/statistics_table.hpp"
#include "viewer/ui/panes/strips.hpp"

namespace voxloupe {
namespace {

void set_up_region_columns() {
  ImGui::TableSetupColumn("##controls", ImGuiTableColumnFlags_WidthFixed, 2 * ImGui::GetFrameHeight());
  ImGui::TableSetupColumn("Region", ImGuiTableColumnFlags_WidthFixed, px(62));
  ImGui::TableSetupColumn("Centre", ImGuiTableColumnFlags_WidthStretch);
  ImGui::TableSetupColumn("Radius or size", ImGuiTableColumnFlags_WidthStretch);
}

void draw_level_choice(Ui& ui, const Layer& counted) {
  std::optional<double>& above = ui.view().above;
  bool wanted = above.has_value();
  double level = above.value_or(counted.level);
  checkbox(ui, "table.above", "Above", wanted, {"Also give the share of the values that are above a level"});
  ImGui::SameLine(0, px(5));
  const double speed = drag_speed(counted.window);
  wanted |= number_field(ui, "table.level", level, {speed, 5, px(72)}, {"The level. Drag, or click and type."});
  above = wanted ? std::optional(level) : std::nullopt;
}

/// Returns the region as it has been edited, or none where it is to be removed.
std::optional<Region> draw_region_cells(Ui& ui, const std::string& id, std::size_t index) {
  View& view = ui.view();
  Region region = view.regions[index];
  ImGui::TableNextColumn();
  const bool removed = icon_button(ui, id + ".remove", icon::kClose, {"Remove this region"});
  ImGui::SameLine(0, 0);
  if (icon_button(ui, id + ".move", icon::kCrosshair, {"Move this region to the crosshair"}) && has_plane(view))
    region.center = crosshair_on_plane(view);
  ImGui::TableNextColumn();
  if (link_cell(ui, id, region_name(region, index), color::kText, {"Go to this region"})) {
    if (const auto voxel = voxel_at(view.base(), region.center)) go_to_voxel(view, view.base(), {*voxel});
  }
  const NumberStyle style{view.base().geometry.smallest_spacing() / 4, 4};
  const std::string unit = length_unit(view.base().geometry);
  ImGui::TableNextColumn();
  vector_field(ui, id + ".center", region.center, style, {"The centre in the world, in " + unit});
  ImGui::TableNextColumn();
  if (region.shape == RegionShape::Sphere) {
    number_field(ui, id + ".radius", region.reach.x, style, {"The radius, in " + unit});
    region.reach = glm::dvec3(region.reach.x);
  } else {
    glm::dvec3 size = 2.0 * region.reach;
    vector_field(ui, id + ".size", size, style, {"The size along the world's axes, in " + unit});
    region.reach = size / 2.0;
  }
  region.reach = glm::max(region.reach, 0.0);
  return removed ? std::nullopt : std::optional(region);
}

}  // namespace

void draw_region_table(Ui& ui, const Canvas& canvas, double title_x) {
  View& view = ui.view();
  const Layer& counted = counted_layer(view, ui.workspace.selected_index());
  const TableQuery query{.values = counted, .regions = {view.regions.begin(), view.regions.end()}, .above = view.above};
  const Tables::Answer answer = ui.controller.tables().ask(Tables::Subject::Regions, query);
  draw_table_heading(ui, canvas, title_x, "Regions of " + counted.volume.name, answer, px(160),
                     [&] { return *answer.rows; });
  draw_level_choice(ui, counted);

  const std::vector<StatisticColumn> columns = statistic_columns(counted, view.above);
  if (!begin_statistics_table(ui, canvas, "regions", 4, set_up_region_columns, columns)) return;
  std::vector<Region> edited;
  for (std::size_t i = 0; i < query.regions.size(); ++i) {
    const std::string id = fmt::format("region.{}", i);
    ImGui::TableNextRow();
    if (const std::optional<Region> region = draw_region_cells(ui, id, i)) edited.push_back(*region);
    if (answer.rows && answer.rows->size() == query.regions.size()) draw_statistics(ui, id, columns, (*answer.rows)[i]);
  }
  end_statistics_table();
  if (edited != query.regions) view.regions.edit() = edited;
}

}  // namespace voxloupe
