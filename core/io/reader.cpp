#include "core/io/reader.hpp"

#include <cmath>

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

}  // namespace voxloupe::io
