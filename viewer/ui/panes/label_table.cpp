#include "core/scene/layer_look.hpp"
#include "viewer/state/captions.hpp"
#include "viewer/ui/color_field.hpp"
#include "viewer/ui/dialogs/layer_dialog.hpp"
#include "viewer/ui/measure_actions.hpp"
#include "viewer/ui/panes/statistics_table.hpp"
#include "viewer/ui/panes/strips.hpp"

namespace voxloupe {
namespace {

enum LabelColumn { kControlsColumn, kLabelColumn, kNameColumn, kFirstStatisticColumn };

void set_up_label_columns() {
  ImGui::TableSetupColumn("##controls", ImGuiTableColumnFlags_WidthFixed | ImGuiTableColumnFlags_NoSort,
                          3 * ImGui::GetFrameHeight() + px(54));
  ImGui::TableSetupColumn("Label", ImGuiTableColumnFlags_WidthFixed | ImGuiTableColumnFlags_DefaultSort, px(60));
  ImGui::TableSetupColumn("Name", ImGuiTableColumnFlags_WidthStretch);
}

/// As the table's headings have it.
LabelList::Order chosen_order(std::span<const StatisticColumn> columns) {
  const ImGuiTableSortSpecs& specs = *ImGui::TableGetSortSpecs();
  if (specs.SpecsCount == 0) return {};
  const int column = specs.Specs->ColumnIndex;
  return {column == kNameColumn,
          column >= kFirstStatisticColumn ? columns[column - kFirstStatisticColumn].number : nullptr,
          specs.Specs->SortDirection == ImGuiSortDirection_Descending};
}

/// The field for a search, and the button that acts on all that it finds.
void draw_label_search(Ui& ui, LabelChoice& choice) {
  ImGui::SetNextItemWidth(px(130));
  ImGui::InputTextWithHint("##labels.search", "Find a label", ui.label_search.data(), ui.label_search.size());
  describe(ui, "labels.search", {"Lists the labels whose names hold this, or the label of this number"});
  ImGui::SameLine(0, px(5));
  if (!choice.shows_all()) {
    if (button(ui, "labels.all", "Show all", {"Show every label"}, px(88))) choice = {};
  } else if (ui.label_search[0] == 0) {
    if (button(ui, "labels.all", "Hide all", {"Hide every label"}, px(88))) choice = {.only = true};
  } else if (button(ui, "labels.all", "Solo these", {"Show only the labels that were found"}, px(88))) {
    choice = ui.label_list.only_found();
  }
}

void draw_label_controls(Ui& ui, Layer& labels, const std::string& id, LabelLook look) {
  LabelChoice& choice = labels.shown_labels;
  const bool shown = choice.shows(look.label);
  if (icon_button(ui, id + ".eye", shown ? icon::kVisible : icon::kHidden,
                  {shown ? "Hide this label" : "Show this label"}, shown ? color::kText : color::kDim))
    choice.toggle(look.label);
  ImGui::SameLine(0, px(4));
  const bool alone = shown && choice.only && choice.listed.size() == 1;
  ImGui::PushStyleColor(ImGuiCol_Text, alone ? color::kAccent : color::kDim);
  if (button(ui, id + ".solo", "Solo", {alone ? "Show all labels again" : "Show only this label"}, px(42)))
    choice = alone ? LabelChoice{} : LabelChoice::of(true, {look.label});
  ImGui::PopStyleColor();
  ImGui::SameLine(0, px(4));
  if (icon_button(ui, id + ".surface", icon::kSave, {"Save this label's surface as STL, PLY or GLB"}))
    ui.dialog = make_surface_dialog(labels, LabelChoice::of(true, {look.label}));
  ImGui::SameLine(0, px(4));
  look.color = color_of(look);
  if (color_field(ui, id + ".color", *look.color, {"Change this label's colour"})) set_label_look(labels, look);
}

void draw_label_row(Ui& ui, Layer& labels, const RegionStatistics& row, std::span<const StatisticColumn> columns) {
  const LabelLook look = look_of_label(labels, row.label.value_or(0));
  const std::string id = fmt::format("label.{}", look.label);
  ImGui::TableNextRow();
  ImGui::TableNextColumn();
  draw_label_controls(ui, labels, id, look);
  const ImU32 ink = labels.shown_labels.shows(look.label) ? color::kText : color::kDim;
  for (const auto& [cell, words] : {std::pair(id + ".number", std::to_string(look.label)), {id, look.name}}) {
    ImGui::TableNextColumn();
    if (!link_cell(ui, cell, words, ink, {"Go to this label"})) continue;
    if (const auto voxel = voxel_at(labels.volume, row.inner_point)) go_to_voxel(ui.view(), labels.volume, {*voxel});
    ui.workspace.arrangement.show_crosshair = true;
  }
  draw_statistics(ui, id, columns, row);
}

}  // namespace

void draw_label_table(Ui& ui, Layer& labels, const Canvas& canvas, double title_x) {
  const Layer& scan = counted_layer(ui.view(), ui.workspace.selected_index());
  // Colours have no one value to count.
  const Layer& counted = is_color_mapped(scan) ? scan : labels;
  const Tables::Answer answer = ui.controller.tables().ask(
      Tables::Subject::Labels, {.values = counted, .labels = labels, .above = ui.view().above});
  const std::size_t count = answer.rows ? answer.rows->size() : 0;
  const std::string title = fmt::format("{} label{} of {}{}", count, count == 1 ? "" : "s", labels.volume.name,
                                        &counted == &labels ? "" : ", on " + counted.volume.name);
  const auto named_rows = [&] {
    StatisticsTable rows = *answer.rows;
    for (RegionStatistics& row : rows) row.name = look_of_label(labels, row.label.value_or(0)).name;
    return rows;
  };
  draw_table_heading(ui, canvas, title_x, title, answer, px(228), named_rows);
  draw_label_search(ui, labels.shown_labels);

  const std::vector<StatisticColumn> columns = statistic_columns(counted, ui.view().above);
  if (count == 0 || !begin_statistics_table(ui, canvas, "labels", kFirstStatisticColumn, set_up_label_columns, columns,
                                            ImGuiTableFlags_Sortable))
    return;
  LabelList& list = ui.label_list;
  list.update(answer.rows, labels, chosen_order(columns), ui.label_search.data());
  ImGuiListClipper clipper;
  clipper.Begin(int(list.size()));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) draw_label_row(ui, labels, list[i], columns);
  }
  end_statistics_table();
}

}  // namespace voxloupe
