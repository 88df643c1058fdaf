// What the dock's tables of labels and of regions share.
#pragma once

#include "viewer/ui/widgets.hpp"

namespace voxloupe {

/// A column of one statistic.
struct StatisticColumn {
  std::string id;
  std::string heading;
  double width;  // at scale 1
  double (*number)(const RegionStatistics&);
  std::string (*words)(const RegionStatistics&);
};

/// Those that apply to the layer that is counted.
std::vector<StatisticColumn> statistic_columns(const Layer& counted, std::optional<double> above);

/// The page's title and its buttons to copy and export. `room` is kept free to the left of those, and the cursor is put
/// at its start. `rows` is called for what is to be exported.
void draw_table_heading(Ui& ui, const Canvas& canvas, double title_x, const std::string& title,
                        const Tables::Answer& answer, double room, const std::function<StatisticsTable()>& rows);

/// Begins an ImGui table below the heading, whose last columns are the statistics. `set_up` declares those before them.
/// Where it returns true, call end_statistics_table.
bool begin_statistics_table(Ui& ui, const Canvas& canvas, const char* id, int own_columns,
                            const std::function<void()>& set_up, std::span<const StatisticColumn> columns,
                            ImGuiTableFlags flags = 0);
void end_statistics_table();

/// Fills the rest of a row. Tests find a cell as `id`.column.
void draw_statistics(Ui& ui, const std::string& id, std::span<const StatisticColumn> columns,
                     const RegionStatistics& row);

/// Text that fills its cell and can be clicked.
bool link_cell(Ui& ui, const std::string& id, const std::string& words, ImU32 ink, const Tip& tip);

}  // namespace voxloupe
