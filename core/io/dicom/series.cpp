#include "core/io/dicom/series.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "core/io/bytes/text.hpp"
#include "core/io/dicom/stack.hpp"
#include "core/io/dicom/timing.hpp"
#include "core/io/dicom/values.hpp"

namespace voxloupe::io::dicom {
namespace {

bool stack_together(const Image& a, const Image& b) {
  constexpr double kTolerance = 2e-3;  // of a unit length; scanners round differently from slice to slice
  return a.shape.width == b.shape.width && a.shape.height == b.shape.height && a.shape.channels == b.shape.channels &&
         a.position.has_value() == b.position.has_value() && glm::distance(a.along_row, b.along_row) < kTolerance &&
         glm::distance(a.along_column, b.along_column) < kTolerance &&
         glm::distance(a.pixel_spacing, b.pixel_spacing) <= kTolerance * glm::length(a.pixel_spacing);
}

// For values that only sort or describe images, where a malformed one is no reason to refuse the file.
double number_or_zero(const Image& image, std::string_view name) { return image.attributes.number(name).value_or(0); }

std::array<double, 6> numbers_of(const Image& image) {
  return {number_or_zero(image, "TemporalPositionIndex"), number_or_zero(image, "TemporalPositionIdentifier"),
          number_or_zero(image, "EchoNumbers"),           number_or_zero(image, "TriggerTime"),
          number_or_zero(image, "AcquisitionNumber"),     number_or_zero(image, "InstanceNumber")};
}

// Files of one image each, without positions, are slices in the order of their numbers.
void number_slices(Series& series) {
  if (series[0].position || series.front().file == series.back().file) return;
  std::ranges::stable_sort(series, {}, numbers_of);
  for (int slice = 0; Image & image : series) image.slice = slice++;
}

void pass_on_warnings(Reading& reading, const std::vector<Image>& images) {
  std::set<std::string_view> given;
  for (const Image& image : images) {
    for (const std::string_view warning : image.warnings) {
      if (given.insert(warning).second) reading.warn("{}", warning);
    }
  }
}

}  // namespace

std::vector<Series> group_into_series(const std::vector<Image>& images) {
  std::vector<Series> all;
  std::map<std::string, std::vector<std::size_t>> by_uid;
  for (const Image& image : images) {
    std::vector<std::size_t>& candidates = by_uid[image.series];
    const auto match =
        std::ranges::find_if(candidates, [&](std::size_t i) { return stack_together(all[i][0], image); });
    if (match != candidates.end()) {
      all[*match].push_back(image);
    } else {
      candidates.push_back(all.size());
      all.push_back({image});
    }
  }
  std::ranges::stable_sort(all, {}, [](const Series& series) { return number_or_zero(series[0], "SeriesNumber"); });
  return all;
}

std::string describe(const Series& series) {
  const Attributes& first = series[0].attributes;
  const std::string title =
      fmt::format("{} {} {}", first.text("Modality"), first.text("SeriesNumber"), first.text("SeriesDescription"));
  return fmt::format("{}, {} image{} of {} x {}", quote(trim(title)), series.size(), series.size() > 1 ? "s" : "",
                     series[0].shape.width, series[0].shape.height);
}

// Anonymisers may give all files one UID, so more than that has to agree.
void drop_copies(Reading& reading, Series& series) {
  using Texts = std::array<std::string_view, 3>;
  std::set<std::tuple<Texts, int, int, std::array<double, 6>, std::array<double, 3>>> seen;
  const std::size_t copies = std::erase_if(series, [&](const Image& image) {
    const Attributes& own = image.attributes;
    const Texts texts{own.text("SOPInstanceUID"), own.text("AcquisitionTime"), own.text("ImageIndex")};
    const glm::dvec3 at = image.position.value_or(glm::dvec3(0));
    return !texts[0].empty() &&
           !seen.insert({texts, image.frame, image.slice, numbers_of(image), {at.x, at.y, at.z}}).second;
  });
  if (copies > 0) reading.note("Images that are copies of others are left out: {}.", copies);
}

std::vector<Image> arrange(Reading& reading, Series series) {
  drop_copies(reading, series);
  number_slices(series);
  std::vector<Place> places = places_of(std::move(series));
  bool settled = true;
  for (Place& place : places) settled &= sort_by_time(place);
  const auto [fewest, most] = std::ranges::minmax_element(places, {}, &Place::size);
  const std::size_t frames = fewest->size();
  if (frames != most->size()) {
    reading.warn("Positions have from {} to {} images each, and only the first {} of each are read.", frames,
                 most->size(), frames);
  } else if (frames > 1) {
    reading.note("Each position has {} images, which are taken to be frames.", frames);
  }
  if (!settled) reading.warn("The headers do not order the images at one position, so their files' names do.");
  take_frame_seconds(reading, std::span(places[0]).first(frames));

  const std::vector<std::size_t> grid = even_grid(reading, places);
  std::vector<Image> slices;
  for (std::size_t frame = 0; frame < frames; ++frame) {
    for (const std::size_t place : grid) slices.push_back(places[place][frame]);
  }
  PlaneShape shape = slices[0].shape;
  reading.loaded.file_type = name_of(shape.type);
  shape.type = take_values(reading, slices);
  take_shape(reading, shape.stacked({{'z', std::ssize(grid)}, {'t', std::int64_t(frames)}}));
  reading.volume().channel_kind = shape.kind;
  place_stack(reading, places);
  pass_on_warnings(reading, slices);
  return slices;
}

}  // namespace voxloupe::io::dicom
