#pragma once

#include <algorithm>
#include <cstdint>

#include "core/support/shared_list.hpp"

namespace voxloupe {

/// Which labels show: all but those that are listed, or only those.
struct LabelChoice {
  bool only = false;
  SharedList<std::int64_t> listed;  // ascending

  static LabelChoice of(bool only, std::vector<std::int64_t> labels) {
    std::sort(labels.begin(), labels.end());
    labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
    LabelChoice choice{only};
    choice.listed.edit() = std::move(labels);
    return choice;
  }

  bool shows_all() const { return !only && listed.empty(); }
  bool shows(std::int64_t label) const { return std::binary_search(listed.begin(), listed.end(), label) == only; }

  void toggle(std::int64_t label) {
    std::vector<std::int64_t>& labels = listed.edit();
    const auto place = std::lower_bound(labels.begin(), labels.end(), label);
    place != labels.end() && *place == label ? labels.erase(place) : labels.insert(place, label);
  }

  bool operator==(const LabelChoice&) const = default;
};

}  // namespace voxloupe
