#include "core/io/dicom/frames.hpp"

#include <algorithm>
#include <numeric>

namespace voxloupe::io::dicom {
namespace {

void place_dose_grid(std::vector<Image>& frames, const Attributes& file) {
  const std::vector<double> offsets = file.lengths("GridFrameOffsetVector", frames.size());
  for (Image& image : frames) *image.position += (offsets[image.frame] - offsets[0]) * image.normal();
}

// Empty unless the file has a value for each frame.
std::vector<double> frame_vector(const Attributes& file, const char* name, std::size_t frames) {
  std::vector<double> values = file.numbers(name);
  const auto is_sane = [](double value) { return value >= 0 && value < 1e9; };
  if (values.size() != frames || !std::ranges::all_of(values, is_sane)) values.clear();
  return values;
}

bool varies(const std::vector<double>& values) {
  return std::ranges::adjacent_find(values, std::not_equal_to()) != values.end();
}

// PS3.3 C.8.4.8.
void index_nuclear_frames(std::vector<Image>& frames, const Attributes& file) {
  for (const char* name : {"EnergyWindowVector", "DetectorVector", "PhaseVector", "RotationVector", "RRIntervalVector",
                           "TimeSlotVector", "AngularViewVector", "TimeSliceVector"}) {
    const std::vector<double> values = frame_vector(file, name, frames.size());
    for (std::size_t i = 0; i < values.size(); ++i) frames[i].indices.push_back(values[i]);
  }
  if (std::ranges::any_of(std::array{"EnergyWindowVector", "DetectorVector", "RRIntervalVector", "AngularViewVector"},
                          [&](const char* name) { return varies(frame_vector(file, name, frames.size())); })) {
    frames[0].warnings.emplace_back(
        "The frames are of several energy windows, detectors, R-R intervals or views, and not only of several times.");
  }

  const bool gated = file.has("TimeSlotVector");
  const std::vector<Attributes> phases = file.items("PhaseInformationSequence");
  const std::optional<double> duration =
      gated ? file.number("FrameTime") : (phases.empty() ? file : phases[0]).number("ActualFrameDuration");
  const std::vector<double> times = frame_vector(file, gated ? "TimeSlotVector" : "TimeSliceVector", frames.size());
  for (std::size_t i = 0; duration && i < times.size(); ++i) frames[i].seconds = times[i] * *duration / 1000;
}

// PS3.3 C.8.4.15: a negative spacing runs against row x column.
void place_nuclear_slices(std::vector<Image>& frames, const Attributes& file, const std::vector<double>& slices) {
  Image first = frames[0];
  if (const auto detectors = file.items("DetectorInformationSequence"); !detectors.empty()) {
    read_plane(first, file.with(detectors[0]));
  }
  const bool spaced = first.slice_spacing > 0;
  const double step = spaced ? *file.number("SpacingBetweenSlices") : first.thickness;
  if (!spaced && step > 0 && first.position && varies(slices)) {
    frames[0].warnings.emplace_back("The file gives no SpacingBetweenSlices, so the slices may run the other way.");
  }
  for (Image& image : frames) {
    image.slice = int(slices[image.frame]);
    image.position.reset();
    if (!first.position || step == 0) continue;
    image.along_row = first.along_row;
    image.along_column = first.along_column;
    image.position = *first.position + (slices[image.frame] - slices[0]) * step * first.normal();
  }
}

// PS3.3 C.7.6.5. The pointer names FrameTime or FrameTimeVector.
bool is_cine(const Attributes& file) {
  if (file.has("FrameIncrementPointer")) {
    return file.lists("FrameIncrementPointer", "00181063") || file.lists("FrameIncrementPointer", "00181065");
  }
  return !file.has("SpacingBetweenSlices") &&
         (file.has("FrameTime") || file.has("FrameTimeVector") || file.has("CineRate"));
}

void time_cine(std::vector<Image>& frames, const Attributes& file) {
  std::vector<double> times = frame_vector(file, "FrameTimeVector", frames.size());
  if (times.empty() || file.lists("FrameIncrementPointer", "00181063")) {
    const double rate = file.number("CineRate").value_or(0);
    times.assign(frames.size(), file.number("FrameTime").value_or(rate > 0 ? 1000 / rate : 0));
  }
  std::partial_sum(times.begin(), times.end(), times.begin());
  for (Image& image : frames) {
    image.slice = 0;
    image.indices = {double(image.file), double(image.frame)};
    image.seconds = times[image.frame] / 1000;
  }
}

}  // namespace

void place_frames(std::vector<Image>& frames) {
  const Attributes file = frames[0].attributes;
  if (const auto slices = frame_vector(file, "SliceVector", frames.size()); !slices.empty()) {
    index_nuclear_frames(frames, file);
    return place_nuclear_slices(frames, file, slices);
  }
  if (frames.size() == 1) return;
  if (file.has("GridFrameOffsetVector") && frames[0].position) return place_dose_grid(frames, file);
  if (is_cine(file) && !file.has("TimeSlotVector")) return time_cine(frames, file);

  const bool dynamic = file.has("TimeSlotVector") || file.has("TimeSliceVector");
  if (dynamic) index_nuclear_frames(frames, file);
  for (Image& image : frames) {
    image.position.reset();
    if (dynamic) image.slice = 0;
  }
}

}  // namespace voxloupe::io::dicom
