// A MetaMorph stack (.stk) has one directory, and describes its planes in private tags.

#include <algorithm>
#include <cmath>

#include "core/io/bytes/text.hpp"
#include "core/io/images/tiff_entries.hpp"
#include "core/io/images/tiff_stack.hpp"

namespace voxloupe::io {
namespace {

constexpr int kMetaMorphSettingsTag = 33628;

double fraction_at(const TiffEntries& entries, std::uint64_t position) {
  const auto denominator = entries.number_at<std::uint32_t>(position + 4);
  return denominator == 0 ? 0 : std::abs(double(entries.number_at<std::int32_t>(position))) / denominator;
}

// Settings are pairs of a number and a value, or the place of a longer value.
void take_metamorph_calibration(const TiffEntries& entries, double z_distance, TiffStack& stack) {
  enum Setting { IsCalibrated = 3, AlongX, AlongY, UnitName };
  constexpr int kLongType = 4;  // before version 2.5 the tag held something else
  const auto settings = entries.find(kMetaMorphSettingsTag);
  if (!settings || settings->type != kLongType) return;
  std::array<std::uint64_t, UnitName + 1> values{};
  for (std::uint64_t i = 0; i < std::min<std::uint64_t>(settings->count, 1000); ++i) {
    const auto setting = entries.number_at<std::uint32_t>(settings->position + 8 * i);
    if (setting < values.size()) values[setting] = entries.number_at<std::uint32_t>(settings->position + 8 * i + 4);
  }
  if (values[IsCalibrated] == 0 || values[AlongX] == 0 || values[AlongY] == 0) return;
  const std::size_t length =
      values[UnitName] == 0 ? 0 : std::min(entries.number_at<std::uint32_t>(values[UnitName]), 64U);
  const std::string unit = entries.file().read_text(values[UnitName] + 4, length);
  stack.spacing = {fraction_at(entries, values[AlongX]), fraction_at(entries, values[AlongY]), z_distance};
  stack.units.fill(unit.substr(0, unit.find('\0')));
}

}  // namespace

void follow_metamorph(Reading& reading, TiffStack& stack) {
  const TiffEntries entries(stack.pages[0].file, stack.pages[0].directory);
  const auto planes = entries.find(kMetaMorphPlanesTag);
  if (!planes || planes->count == 0) return;
  reading.loaded.format = "MetaMorph TIFF";
  // Each plane has six numbers: its distance from the last as a fraction, and two times as days and milliseconds.
  constexpr std::uint64_t kPlaneBytes = 24;
  const std::uint64_t last = planes->position + (planes->count - 1) * kPlaneBytes;
  const double z_distance = fraction_at(entries, last);
  const auto seconds_at = [&](std::uint64_t plane) {
    return entries.number_at<std::uint32_t>(plane + 8) * 86400.0 + entries.number_at<std::uint32_t>(plane + 12) / 1e3;
  };
  if (planes->count > stack.pages.size()) {
    if (!stack.pages[0].stored_at) fail("compressed MetaMorph stacks are not supported");
    add_pages_without_directories(stack.pages, double(planes->count));
    const double seconds = seconds_at(last) - seconds_at(planes->position);
    const bool in_time = z_distance == 0 && seconds > 0;
    stack.axes = {{in_time ? 't' : 'z', std::ssize(stack.pages)}};
    if (in_time) {
      reading.volume().frame_seconds = std::round(seconds * 1e3) / 1e3 / double(planes->count - 1);
      reading.warn("The planes differ in time and not in z, so they are taken to be frames.");
    }
  }
  try {
    take_metamorph_calibration(entries, z_distance, stack);
  } catch (const Error&) {
    reading.warn("MetaMorph's calibration is damaged, and is ignored.");
  }
}

}  // namespace voxloupe::io
