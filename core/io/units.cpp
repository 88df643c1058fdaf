#include "core/io/units.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "core/io/bytes/text.hpp"
#include "core/support/letters.hpp"

namespace voxloupe::io {
namespace {

struct Unit {
  std::string_view symbol;
  double size;  // in millimetres or seconds
  std::string_view name;
  std::string_view aliases;
};

// These are all of OME's. A symbol in the wrong letter case means the first that fits, so "MM" is mm and not Mm.
constexpr auto kLengthUnits = std::to_array<Unit>({
    {"ym", 1e-21, "yoctometer"},
    {"zm", 1e-18, "zeptometer"},
    {"am", 1e-15, "attometer"},
    {"fm", 1e-12, "femtometer"},
    {"pm", 1e-9, "picometer"},
    {"Å", 1e-7, "angstrom", "å \xc5 \\u00c5 \\u212b \u212b"},
    {"nm", 1e-6, "nanometer"},
    {"um", 1e-3, "micrometer", "micron µm μm \xb5m \\u00b5m \\u03bcm"},
    {"mm", 1, "millimeter"},
    {"cm", 10, "centimeter"},
    {"dm", 1e2, "decimeter"},
    {"m", 1e3, "meter"},
    {"dam", 1e4, "decameter"},
    {"hm", 1e5, "hectometer"},
    {"km", 1e6, "kilometer"},
    {"Mm", 1e9, "megameter"},
    {"Gm", 1e12, "gigameter"},
    {"Tm", 1e15, "terameter"},
    {"Pm", 1e18, "petameter"},
    {"Em", 1e21, "exameter"},
    {"Zm", 1e24, "zettameter"},
    {"Ym", 1e27, "yottameter"},
    {"thou", 0.0254, "thou"},
    {"pt", 25.4 / 72, "pt"},
    {"li", 25.4 / 12, "line"},
    {"in", 25.4, "inch", "inches"},
    {"ft", 304.8, "foot", "feet"},
    {"yd", 914.4, "yard"},
    {"mi", 1609344, "mile"},
    {"ua", 1.495978707e14, "ua"},
    {"ly", 9.4607304725808e18, "lightyear"},
    {"pc", 3.0856775814914e19, "parsec"},
});

constexpr auto kTimeUnits = std::to_array<Unit>({
    {"fs", 1e-15, "femtosecond"},
    {"ps", 1e-12, "picosecond"},
    {"ns", 1e-9, "nanosecond", "nsec"},
    {"us", 1e-6, "microsecond", "usec µs μs \\u00b5s"},
    {"ms", 1e-3, "millisecond", "msec"},
    {"cs", 1e-2, "centisecond"},
    {"ds", 1e-1, "decisecond"},
    {"s", 1, "second", "sec"},
    {"min", 60, "minute"},
    {"ks", 1e3, "kilosecond"},
    {"h", 3600, "hour", "hr"},
    {"d", 86400, "day"},
});

/// Also takes plurals, and "metre" for "meter". Returns null where none fits.
const Unit* find_unit(std::span<const Unit> units, std::string_view spelling) {
  if (const auto exact = std::ranges::find(units, trim(spelling), &Unit::symbol); exact != units.end()) return &*exact;
  std::string word = lower_case(trim(spelling));
  if (const std::size_t at = word.find("metre"); at != std::string::npos) word.replace(at, 5, "meter");
  const auto fits = [&](std::string_view known) {
    return word == known || (known.size() > 2 && word == std::string(known) + 's');
  };
  for (const Unit& unit : units) {
    if (fits(lower_case(unit.symbol)) || fits(unit.name) || std::ranges::any_of(split(unit.aliases), fits))
      return &unit;
  }
  return nullptr;
}

}  // namespace

std::optional<double> millimetres_in(std::string_view unit) {
  const Unit* known = find_unit(kLengthUnits, unit);
  return known != nullptr ? std::optional(known->size) : std::nullopt;
}

std::string unit_symbol(std::string_view unit) {
  if (const Unit* known = find_unit(kLengthUnits, unit)) return std::string(known->symbol);
  const std::string word = lower_case(trim(unit));
  const bool plain = word.size() <= 20 && std::ranges::all_of(word, [](char c) { return c >= ' ' && c <= '~'; });
  return plain && !is_one_of(word, {"pixel", "pixels", "px", "voxel", "voxels", "reference frame"}) ? word : "";
}

std::string unit_in_full(std::string_view unit) {
  const Unit* known = find_unit(kLengthUnits, unit);
  return std::string(known != nullptr ? known->name : unit);
}

double step_in_seconds(double step, std::string_view unit) {
  const Unit* known = find_unit(kTimeUnits, unit);
  const double seconds = known != nullptr ? step * known->size : 0;
  return seconds > 0 && std::isfinite(seconds) ? seconds : 0;
}

}  // namespace voxloupe::io
