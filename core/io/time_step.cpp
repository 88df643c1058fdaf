#include "core/io/time_step.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/io/bytes/text.hpp"

namespace voxloupe::io {

double step_in_seconds(double step, std::string_view unit) {
  // The longer spellings may take a plural s.
  constexpr std::array<std::pair<double, std::string_view>, 12> kTimeUnits{{
      {86400, "d day"},
      {3600, "h hr hour"},
      {1e3, "ks kilosecond"},
      {60, "min minute"},
      {1, "s sec second"},
      {1e-1, "ds decisecond"},
      {1e-2, "cs centisecond"},
      {1e-3, "ms msec millisecond"},
      {1e-6, "us usec microsecond µs μs \\u00b5s"},
      {1e-9, "ns nsec nanosecond"},
      {1e-12, "ps picosecond"},
      {1e-15, "fs femtosecond"},
  }};
  const std::string word = lower(trim(unit));
  const auto is_word = [&](std::string_view known) {
    return word == known || (known.size() > 2 && word == std::string(known) + 's');
  };
  for (const auto& [seconds, spellings] : kTimeUnits) {
    if (step > 0 && std::isfinite(step * seconds) && std::ranges::any_of(split(spellings), is_word))
      return step * seconds;
  }
  return 0;
}

}  // namespace voxloupe::io
