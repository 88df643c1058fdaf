#include "core/io/reader.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/io/bytes/text.hpp"

namespace voxloupe::io {

void take_scale(Reading& reading, const ValueScale& scale) {
  if (scale.slope != 0 && std::isfinite(scale.slope) && std::isfinite(scale.intercept)) {
    reading.volume().scale = scale;
  } else {
    reading.warn("The slope {:g} and intercept {:g} make no sense, and are ignored.", scale.slope, scale.intercept);
  }
}

int choose_series(Reading& reading, std::vector<std::string> descriptions, int fallback) {
  const int count = int(descriptions.size());
  if (count == 1) return 0;
  const int chosen = reading.options.series.value_or(fallback);
  if (chosen < 0 || chosen >= count) fail("there is no series {}; they run from 0 to {}", chosen, count - 1);
  reading.loaded.notes.push_back({fmt::format("There are {} series. Series {} is read: {}; --series picks another.",
                                              count, chosen, descriptions[chosen]),
                                  !reading.options.series, Note::Kind::OtherSeries});
  reading.loaded.series = std::move(descriptions);
  return reading.loaded.series_index = chosen;
}

Dataset array_dataset(std::string path, const std::vector<std::int64_t>& shape, std::string_view type) {
  double values = 1;
  for (const std::int64_t size : shape) values *= double(size);
  return {std::move(path), fmt::format("{} of {}", fmt::join(shape, " x "), type), values};
}

std::size_t choose_dataset(Reading& reading, std::vector<Dataset> datasets, std::optional<std::size_t> conventional) {
  if (datasets.empty()) fail("it holds no array of numbers");
  const std::string& wanted = reading.options.dataset;
  auto chosen = conventional ? datasets.begin() + std::ptrdiff_t(*conventional)
                             : std::ranges::max_element(datasets, {}, &Dataset::values);
  if (!wanted.empty()) {
    chosen = std::ranges::find(datasets, trim(wanted, "/"), [](const Dataset& set) { return trim(set.path, "/"); });
    if (chosen == datasets.end()) {
      constexpr std::size_t kMostNamed = 8;
      std::string names = quote(datasets.front().path);
      for (std::size_t i = 1; i < std::min(datasets.size(), kMostNamed); ++i) names += ", " + quote(datasets[i].path);
      fail("there is no dataset {}; it holds {}{}", quote(wanted), names,
           datasets.size() > kMostNamed ? " and more, which info lists" : "");
    }
  } else if (!conventional && datasets.size() > 1) {
    reading.loaded.notes.push_back(
        {fmt::format("There are {} datasets. The largest, {}, is read; --dataset picks another.", datasets.size(),
                     quote(chosen->path)),
         false, Note::Kind::OtherDatasets});
  }
  reading.loaded.dataset_index = int(chosen - datasets.begin());
  reading.loaded.datasets = std::move(datasets);
  return reading.loaded.dataset_index;
}

}  // namespace voxloupe::io
