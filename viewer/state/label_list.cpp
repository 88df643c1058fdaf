#include "viewer/state/label_list.hpp"

#include <charconv>
#include <numeric>

#include "core/scene/layer_look.hpp"
#include "core/support/letters.hpp"

namespace voxloupe {
namespace {

std::string_view without_outer_spaces(std::string_view words) {
  words.remove_prefix(std::min(words.find_first_not_of(' '), words.size()));
  return words.substr(0, words.find_last_not_of(' ') + 1);
}

}  // namespace

void LabelList::update(const std::shared_ptr<const StatisticsTable>& rows, const Layer& labels, Order order,
                       std::string_view search) {
  const std::string wanted = lower_case(without_outer_spaces(search));
  const bool has_other_rows = std::exchange(rows_, rows) != rows;
  const bool has_other_order = std::exchange(order_, order) != order;
  const bool has_other_search = std::exchange(search_, wanted) != wanted;
  if (has_other_rows) named_by_.reset();
  const bool has_other_names = (order.by_name || !wanted.empty()) && update_names(labels);
  if (has_other_rows || has_other_order || (has_other_names && order.by_name)) {
    sort();
  } else if (!has_other_search && !has_other_names) {
    return;
  }
  std::int64_t number = 0;
  const char* end = wanted.data() + wanted.size();
  if (std::from_chars(wanted.data(), end, number).ptr != end) number = 0;
  found_.clear();
  std::ranges::copy_if(sorted_, std::back_inserter(found_), [&](std::size_t row) {
    return wanted.empty() || (*rows)[row].label == number || names_[row].find(wanted) != std::string::npos;
  });
}

bool LabelList::update_names(const Layer& labels) {
  if (std::exchange(named_by_, labels.label_looks) == labels.label_looks) return false;
  std::vector<std::string> names(rows_->size());
  std::ranges::transform(*rows_, names.begin(), [&](const RegionStatistics& row) {
    return lower_case(look_of_label(labels, row.label.value_or(0)).name);
  });
  names_.swap(names);
  return names_ != names;
}

void LabelList::sort() {
  sorted_.resize(rows_->size());
  std::iota(sorted_.begin(), sorted_.end(), 0);
  if (order_.by_name) {
    std::ranges::stable_sort(sorted_, {}, [&](std::size_t row) { return std::string_view(names_[row]); });
  } else if (order_.figure != nullptr) {
    std::vector<double> figures(rows_->size());
    // A label that has no figure comes below all others.
    std::ranges::transform(*rows_, figures.begin(),
                           [&](const RegionStatistics& row) { return std::fmax(order_.figure(row), -HUGE_VAL); });
    std::ranges::stable_sort(sorted_, {}, [&](std::size_t row) { return figures[row]; });
  }
  if (order_.descending) std::ranges::reverse(sorted_);
}

LabelChoice LabelList::only_found() const {
  std::vector<std::int64_t> labels(found_.size());
  std::ranges::transform(found_, labels.begin(), [&](std::size_t row) { return (*rows_)[row].label.value_or(0); });
  return LabelChoice::of(true, std::move(labels));
}

}  // namespace voxloupe
