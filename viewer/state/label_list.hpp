#pragma once

#include "viewer/state/region_tables.hpp"

namespace voxloupe {

/// The rows of a table of labels that a search finds, in the chosen order. There may be 100,000 of them, so `update`
/// does only the work that a change calls for.
class LabelList {
 public:
  /// With neither `by_name` nor `figure`, it is that of the labels' numbers.
  struct Order {
    bool by_name = false;
    double (*figure)(const RegionStatistics&) = nullptr;
    bool descending = false;

    bool operator==(const Order&) const = default;
  };

  /// A search finds the names that hold it, in any letter case, and the label whose number it is.
  void update(const std::shared_ptr<const StatisticsTable>& rows, const Layer& labels, Order order,
              std::string_view search);

  std::size_t size() const { return found_.size(); }
  const RegionStatistics& operator[](std::size_t index) const { return (*rows_)[found_[index]]; }
  /// Shows the labels that were found, and no others.
  LabelChoice only_found() const;

 private:
  /// Returns whether any has changed.
  bool update_names(const Layer& labels);
  void sort();

  std::shared_ptr<const StatisticsTable> rows_;
  Order order_;
  std::string search_;
  std::optional<SharedList<LabelLook>> named_by_;  // none while `names_` is of other rows
  std::vector<std::string> names_;                 // in lower case
  std::vector<std::size_t> sorted_, found_;        // indices of rows
};

}  // namespace voxloupe
