#include "viewer/cli/table_output.hpp"

#include "core/support/letters.hpp"

namespace voxloupe {

void print_table(std::span<const RegionStatistics> rows, const Geometry& geometry, bool of_values) {
  if (rows.empty()) return fmt::print("There is no label but 0.\n");
  const RegionStatistics& first = rows.front();
  std::size_t width = 4;
  for (const RegionStatistics& row : rows) width = std::max(width, row.name.size());
  fmt::print("{}{}{:{}} {:>11} {:>13}{}{}  centroid\n", first.frame ? "frame  " : "", first.label ? "   label  " : "",
             "name", width, "voxels", geometry.unit.empty() ? "volume" : fmt::format("volume {}^3", geometry.unit),
             of_values ? fmt::format(" {:>12} {:>12} {:>12} {:>12}", "mean", "sd", "min", "max") : "",
             first.fraction_above ? "     above" : "");
  for (const RegionStatistics& row : rows) {
    if (row.frame) fmt::print("{:5}  ", *row.frame);
    if (row.label) fmt::print("{:8}  ", *row.label);
    fmt::print("{:{}} {:11} {:13.7g}", on_one_line(row.name), width, row.voxels, row.volume);
    if (of_values) fmt::print(" {:12.7g} {:12.7g} {:12.7g} {:12.7g}", row.mean, row.sd, row.min, row.max);
    if (row.fraction_above) fmt::print(" {:8.4g}%", 100 * *row.fraction_above);
    fmt::print("  {:.6g}, {:.6g}, {:.6g}\n", row.centroid.x, row.centroid.y, row.centroid.z);
  }
}

}  // namespace voxloupe
