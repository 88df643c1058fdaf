#include "viewer/ui/panes/statistics_table.hpp"

#include "viewer/state/captions.hpp"
#include "viewer/state/recipes.hpp"
#include "viewer/ui/dialogs/file_dialogs.hpp"

namespace voxloupe {
namespace {

using StatisticsRow = const RegionStatistics&;

/// Large numbers keep their whole part.
std::string statistic_text(double value, int digits = 5) {
  if (std::isnan(value)) return "–";
  const bool is_large = std::abs(value) >= std::pow(10, digits - 1) && std::abs(value) < 1e12;
  return is_large ? fmt::format("{:.0f}", value) : fmt::format("{:.{}g}", value, digits);
}

template <auto member>
StatisticColumn column_of(const char* id, std::string heading, double width) {
  return {id, std::move(heading), width, [](StatisticsRow row) { return double(row.*member); },
          [](StatisticsRow row) { return statistic_text(double(row.*member)); }};
}

void right_aligned(const std::string& words) {
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() +
                       std::max(ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(words.c_str()).x, 0.0F));
  ImGui::AlignTextToFramePadding();
  text(words);
}

/// At the right, as its numbers are, and clear of the arrow of sorting.
void draw_statistic_heading(const StatisticColumn& column) {
  const bool is_sorted = (ImGui::TableGetColumnFlags() & ImGuiTableColumnFlags_IsSorted) != 0;
  const std::string words = elided(column.heading, ImGui::GetContentRegionAvail().x);
  const float spare = ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(words.c_str()).x;
  const glm::dvec2 origin = from_imgui(ImGui::GetCursorScreenPos());
  ImGui::TableHeader(("##" + column.id).c_str());
  ImGui::GetWindowDrawList()->AddText(
      to_imgui(origin + glm::dvec2(std::max(spare - (is_sorted ? px(14) : 0), 0.0F), 0)), color::kDim, words.c_str());
}

}  // namespace

std::vector<StatisticColumn> statistic_columns(const Layer& counted, std::optional<double> above) {
  const std::string unit = unit_symbol(counted.volume.geometry);
  std::vector columns{
      column_of<&RegionStatistics::voxels>("voxels", "Voxels", 72),
      column_of<&RegionStatistics::volume>("volume", unit.empty() ? "Volume" : "Volume " + unit + "³", 100)};
  if (counted.style != LayerStyle::Image) return columns;
  columns.push_back(column_of<&RegionStatistics::mean>("mean", "Mean ± SD " + counted.volume.value_unit, 128));
  columns.back().words = [](StatisticsRow row) {
    return row.voxels == 0 ? "–" : fmt::format("{} ± {}", statistic_text(row.mean), statistic_text(row.sd, 4));
  };
  columns.push_back(column_of<&RegionStatistics::min>("min", "Min", 56));
  columns.push_back(column_of<&RegionStatistics::max>("max", "Max", 56));
  if (!above) return columns;
  columns.push_back(
      {"above", "> " + statistic_text(*above), 70, [](StatisticsRow row) { return row.fraction_above.value_or(NAN); },
       [](StatisticsRow row) { return statistic_text(100 * row.fraction_above.value_or(NAN), 4) + " %"; }});
  return columns;
}

void draw_table_heading(Ui& ui, const Canvas& canvas, double title_x, const std::string& title,
                        const Tables::Answer& answer, double room, const std::function<StatisticsTable()>& rows) {
  const double buttons_x = canvas.size().x - px(204);
  const std::string& words = ui.texts["table.title"] = !answer.problem.empty() ? answer.problem
                                                       : answer.rows           ? title
                                                                               : "Counting…";
  canvas.text({title_x, px(8)}, {0, 0}, elided(words, float(buttons_x - room - title_x) - px(8)),
              answer.problem.empty() ? color::kText : color::kError);
  ImGui::SetCursorScreenPos(to_imgui(canvas.area.origin + glm::dvec2(buttons_x, px(4))));
  ImGui::BeginDisabled(!answer.rows || answer.counting);
  if (button(ui, "table.copy", "Copy", {"Put the table on the clipboard, as CSV"}, px(56))) {
    ImGui::SetClipboardText(table_csv(rows()).c_str());
    ui.confirm("The table is on the clipboard.");
  }
  ImGui::SameLine(0, px(5));
  if (button(ui, "table.export", "Export CSV…", {"Save the table with all digits, and the centroids"}, px(106))) {
    const std::string stem = file_stem(recipe_of(counted_layer(ui.view(), ui.workspace.selected_index())));
    ui.dialog = make_csv_dialog(ui, "Export the table", stem + "-stats.csv", table_csv(rows()));
  }
  ImGui::EndDisabled();
  ImGui::SetCursorScreenPos(to_imgui(canvas.area.origin + glm::dvec2(buttons_x - room, px(4))));
}

bool begin_statistics_table(Ui& ui, const Canvas& canvas, const char* id, int own_columns,
                            const std::function<void()>& set_up, std::span<const StatisticColumn> columns,
                            ImGuiTableFlags flags) {
  ImGui::SetCursorScreenPos(to_imgui(canvas.area.origin + glm::dvec2(px(8), px(36))));
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {px(4), px(1)});
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(4), px(2)});
  ImGui::PushStyleColor(ImGuiCol_TableHeaderBg, color::kPanel);
  ImGui::PushStyleColor(ImGuiCol_TableRowBgAlt, color::kPopup);
  flags |=
      ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg | ImGuiTableFlags_NoSavedSettings | ImGuiTableFlags_PadOuterX;
  const bool begun = ImGui::BeginTable(id, own_columns + int(columns.size()), flags,
                                       to_imgui(canvas.size() - glm::dvec2(px(12), px(38))));
  if (!begun) {
    ImGui::PopStyleColor(2);
    ImGui::PopStyleVar(2);
    return false;
  }
  set_up();
  for (const StatisticColumn& column : columns) {
    ImGui::TableSetupColumn(column.id.c_str(),
                            ImGuiTableColumnFlags_WidthFixed | ImGuiTableColumnFlags_PreferSortDescending,
                            px(column.width));
  }
  ImGui::TableSetupScrollFreeze(0, 1);
  ImGui::TableNextRow(ImGuiTableRowFlags_Headers, ImGui::GetFrameHeight());
  ImGui::PushStyleColor(ImGuiCol_Text, color::kDim);
  for (int i = 0; i < ImGui::TableGetColumnCount(); ++i) {
    ImGui::TableNextColumn();
    if (i < own_columns) {
      ImGui::TableHeader(ImGui::TableGetColumnName(i));
    } else {
      draw_statistic_heading(columns[i - own_columns]);
    }
    const std::string_view name = ImGui::TableGetColumnName(i);
    describe(ui, fmt::format("table.heading.{}", name.substr(name.find_first_not_of('#'))), {});
  }
  ImGui::PopStyleColor();
  return true;
}

void end_statistics_table() {
  ImGui::EndTable();
  ImGui::PopStyleColor(2);
  ImGui::PopStyleVar(2);
}

void draw_statistics(Ui& ui, const std::string& id, std::span<const StatisticColumn> columns,
                     const RegionStatistics& row) {
  for (const StatisticColumn& column : columns) {
    ImGui::TableNextColumn();
    right_aligned(ui.texts[fmt::format("{}.{}", id, column.id)] = column.words(row));
  }
}

bool link_cell(Ui& ui, const std::string& id, const std::string& words, ImU32 ink, const Tip& tip) {
  const glm::dvec2 origin = from_imgui(ImGui::GetCursorScreenPos());
  const float width = std::max(ImGui::GetContentRegionAvail().x, 1.0F);
  const bool clicked = ImGui::InvisibleButton(id.c_str(), {width, ImGui::GetFrameHeight()});
  ImGui::GetWindowDrawList()->AddText(to_imgui(origin + glm::dvec2(0, ImGui::GetStyle().FramePadding.y)),
                                      ImGui::IsItemHovered() ? color::kAccent : ink, elided(words, width).c_str());
  describe(ui, id, tip);
  ui.texts[id] = words;
  return clicked;
}

}  // namespace voxloupe
