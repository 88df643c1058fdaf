#include <numeric>

#include "core/scene/layer_look.hpp"
#include "viewer/state/captions.hpp"
#include "viewer/ui/answer_actions.hpp"
#include "viewer/ui/color_field.hpp"
#include "viewer/ui/panes/statistics_table.hpp"
#include "viewer/ui/panes/strips.hpp"

namespace voxloupe {
namespace {

enum LabelColumn { kControlsColumn, kLabelColumn, kNameColumn, kFirstFigureColumn };

void set_up_label_columns() {
  ImGui::TableSetupColumn("##controls", ImGuiTableColumnFlags_WidthFixed | ImGuiTableColumnFlags_NoSort,
                          3 * ImGui::GetFrameHeight() + px(54));
  ImGui::TableSetupColumn("Label", ImGuiTableColumnFlags_WidthFixed | ImGuiTableColumnFlags_DefaultSort, px(60));
  ImGui::TableSetupColumn("Name", ImGuiTableColumnFlags_WidthStretch);
}

/// The rows are in the order of their labels already. Sorting waits for a change, since there may be very many.
void sort_labels(RowOrder& order, const std::shared_ptr<const StatisticsTable>& rows, const Layer& labels,
                 std::span<const FigureColumn> figures) {
  ImGuiTableSortSpecs& specs = *ImGui::TableGetSortSpecs();
  if (!std::exchange(specs.SpecsDirty, false) && order.of == rows) return;
  order = {rows, std::vector<std::size_t>(rows->size())};
  std::iota(order.indices.begin(), order.indices.end(), 0);
  if (specs.SpecsCount == 0) return;
  const auto sort_by = [&](auto key_of) {
    std::vector<decltype(key_of(rows->front()))> keys(rows->size());
    std::ranges::transform(*rows, keys.begin(), key_of);
    std::ranges::sort(order.indices, {}, [&](std::size_t i) { return std::pair(keys[i], i); });
  };
  if (const int column = specs.Specs->ColumnIndex; column == kNameColumn) {
    sort_by([&](const RegionStatistics& row) { return look_of_label(labels, row.label.value_or(0)).name; });
  } else if (column >= kFirstFigureColumn) {
    sort_by([&](const RegionStatistics& row) {
      return std::fmax(figures[column - kFirstFigureColumn].number(row), -HUGE_VAL);
    });
  }
  if (specs.Specs->SortDirection == ImGuiSortDirection_Descending) std::ranges::reverse(order.indices);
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
    ask_to_save_surface(ui, labels, {.label = look.label}, look.name.empty() ? std::to_string(look.label) : look.name);
  ImGui::SameLine(0, px(4));
  look.color = color_of(look);
  if (color_field(ui, id + ".color", *look.color, {"Change this label's colour"})) set_label_look(labels, look);
}

void draw_label_row(Ui& ui, Layer& labels, const RegionStatistics& row, std::span<const FigureColumn> figures) {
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
  draw_figures(ui, id, figures, row);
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
  draw_table_heading(ui, canvas, title_x, title, answer, px(81), named_rows);
  const bool all = labels.shown_labels.shows_all();
  if (button(ui, "labels.all", all ? "Hide all" : "Show all", {all ? "Hide every label" : "Show every label"}, px(76)))
    labels.shown_labels = {.only = all};

  const std::vector<FigureColumn> figures = figure_columns(counted, ui.view().above);
  if (count == 0 || !begin_statistics_table(canvas, "labels", kFirstFigureColumn, set_up_label_columns, figures,
                                            ImGuiTableFlags_Sortable))
    return;
  sort_labels(ui.label_order, answer.rows, labels, figures);
  ImGuiListClipper clipper;
  clipper.Begin(int(count));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i)
      draw_label_row(ui, labels, (*answer.rows)[ui.label_order.indices[i]], figures);
  }
  end_statistics_table();
}

}  // namespace voxloupe
