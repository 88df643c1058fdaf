#include <algorithm>
#include <cmath>
#include <limits>

#include "core/io/load.hpp"

namespace voxloupe {
namespace {

// The back ends hold values as floats, which lose whole numbers above 2^24 and the last digits of doubles.
std::optional<Note> precision_note(ScalarType type, const Statistics& statistics, const ValueScale& scale) {
  const double largest = std::max(std::abs(statistics.min), std::abs(statistics.max));
  const double largest_stored =
      std::max(std::abs(statistics.min - scale.intercept), std::abs(statistics.max - scale.intercept)) /
      std::abs(scale.slope);
  if (largest > std::numeric_limits<float>::max()) {
    return Note{"Some values are too large for the 32-bit floats that are sampled, and show as infinite.", true};
  }
  if (type == ScalarType::F64) return Note{"The 64-bit values are rounded to 32-bit floats for sampling and drawing."};
  if (is_integer(type) && largest_stored > 0x1p24) {
    return Note{
        "Whole numbers above 16,777,216 are rounded to 32-bit floats for sampling; labels and the readout stay exact.",
        true};
  }
  return std::nullopt;
}

}  // namespace

const Statistics& complete_statistics(LoadedVolume& loaded, const Progress& progress) {
  if (!loaded.statistics) loaded.statistics = quick_statistics(loaded.volume, 0, progress);
  const Statistics& statistics = *loaded.statistics;
  const auto add_once = [&](const Note& note) {
    if (std::ranges::count(loaded.notes, note.text, &Note::text) == 0) loaded.notes.push_back(note);
  };
  if (statistics.nonfinite > 0 && !statistics.estimated) {
    add_once({fmt::format("{} {} NaN or infinite{}, and left out of the range and the mean.", statistics.nonfinite,
                          statistics.nonfinite == 1 ? "value is" : "values are",
                          loaded.volume.frames > 1 ? " in the frame that was counted" : ""),
              statistics.finite == 0});
  }
  if (const auto note = precision_note(loaded.volume.layout.type, statistics, loaded.volume.scale)) add_once(*note);
  return statistics;
}

}  // namespace voxloupe
