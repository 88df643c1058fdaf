#include "core/io/dicom/series.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "core/io/placement.hpp"

namespace voxloupe::io::dicom {
namespace {

/// The images at one position, in order of time.
using Place = std::vector<Image>;

bool stack_together(const Image& a, const Image& b) {
  constexpr double kTolerance = 2e-3;  // of a unit length; scanners round differently from slice to slice
  return a.shape.width == b.shape.width && a.shape.height == b.shape.height && a.shape.channels == b.shape.channels &&
         a.position.has_value() == b.position.has_value() && glm::distance(a.along_row, b.along_row) < kTolerance &&
         glm::distance(a.along_column, b.along_column) < kTolerance &&
         glm::distance(a.pixel_spacing, b.pixel_spacing) <= kTolerance * glm::length(a.pixel_spacing);
}

glm::dvec3 normal_of(const Image& image) { return glm::normalize(glm::cross(image.along_row, image.along_column)); }

void drop_copies(Reading& reading, Series& series) {
  std::set<std::tuple<std::string, int, std::array<double, 6>, std::array<double, 3>>> seen;
  const std::size_t copies = std::erase_if(series, [&](const Image& image) {
    const glm::dvec3 at = image.position.value_or(glm::dvec3(0));
    return !image.instance.empty() &&
           !seen.insert({image.instance, image.frame, image.time_order, {at.x, at.y, at.z}}).second;
  });
  if (copies > 0) reading.note("Images that are copies of others are left out: {}.", copies);
}

void sort_by_time(std::vector<Image>& images) { std::ranges::stable_sort(images, {}, &Image::time_order); }

std::vector<Place> places_of(Series series) {
  const glm::dvec3 normal = normal_of(series[0]);
  const double same = std::clamp(0.02 * series[0].pixel_spacing.x, 1e-6, 0.01);  // mm
  const auto height = [&](const Image& image) { return glm::dot(*image.position, normal); };
  std::ranges::stable_sort(series, {}, height);
  std::vector<Place> places;
  for (Image& image : series) {
    if (places.empty() || height(image) - height(places.back()[0]) > same) places.emplace_back();
    places.back().push_back(std::move(image));
  }
  for (Place& place : places) sort_by_time(place);
  return places;
}

// The place that each slice of an even grid shows: itself, unless slices are missing or unevenly spaced.
std::vector<std::size_t> even_grid(Reading& reading, const std::vector<Place>& places) {
  const std::size_t last = places.size() - 1;
  if (last == 0) return {0};
  std::vector<double> heights(places.size());
  std::ranges::transform(places, heights.begin(), [&](const Place& place) {
    return glm::dot(*place[0].position - *places[0][0].position, normal_of(places[0][0]));
  });
  const double mean = heights[last] / double(last);
  if (!(mean > 0)) fail("the slices' positions and directions contradict each other");
  double least = mean;
  double most = mean;
  double off = 0;
  for (std::size_t i = 1; i <= last; ++i) {
    least = std::min(least, heights[i] - heights[i - 1]);
    most = std::max(most, heights[i] - heights[i - 1]);
    off = std::max(off, std::abs(heights[i] - double(i) * mean));
  }

  std::size_t steps = last;
  if (off > 0.1 * mean) {
    steps = std::size_t(std::lround(heights[last] / std::max(least, mean / 4)));
    reading.warn(
        "Slices are missing or unevenly spaced, {:.4g} to {:.4g} mm apart. Each of {} even steps shows the nearest of "
        "the {} slices.",
        least, most, steps + 1, places.size());
  } else if (off > 0.01 * mean) {
    reading.note("The slices lie up to {:.2g} mm from an even spacing, which is assumed.", off);
  }
  std::vector<std::size_t> grid;
  for (std::size_t step = 0, nearest = 0; step <= steps; ++step) {
    const double height = heights[last] * double(step) / double(steps);
    while (nearest < last && heights[nearest + 1] - height < height - heights[nearest]) ++nearest;
    grid.push_back(nearest);
  }
  return grid;
}

void note_lean(Reading& reading, const std::vector<Place>& places, glm::dvec3 step) {
  const Image& first = places[0][0];
  const glm::dvec3 normal = normal_of(first);
  const double degrees = glm::degrees(std::atan2(glm::length(glm::cross(step, normal)), glm::dot(step, normal)));
  if (degrees > 0.1)
    reading.note("The stack leans by {:.3g} degrees (gantry tilt), which is kept as a shear.", degrees);
  double off = 0;
  for (const Place& place : places) {
    for (const Image& image : place) {
      const glm::dvec3 from_first = *image.position - *first.position;
      off = std::max(off, glm::distance(from_first, step * glm::dot(from_first, normal) / glm::dot(step, normal)));
    }
  }
  if (off > 0.5 * reading.geometry().spacing().x) {
    reading.warn("The slices do not line up: some are shown up to {:.3g} mm to the side of where they lie.", off);
  }
}

// Slices that differ in type or scale can only share a volume as real values.
void take_values(Reading& reading, const std::vector<Image>& slices, std::int64_t frames) {
  const Image& first = slices[0];
  PlaneShape shape = first.shape;
  reading.loaded.file_type = name_of(shape.type);
  if (std::ranges::all_of(slices,
                          [&](const Image& image) { return image.scale == first.scale && image.shape == shape; })) {
    reading.volume().scale = first.scale;
  } else {
    shape.type = ScalarType::F32;
    reading.note("The slices differ in slope, intercept or type, so their real values are held as 32-bit floats.");
  }
  take_shape(reading, shape.stacked({{'z', std::ssize(slices) / frames}, {'t', frames}}));
  reading.volume().channel_kind = shape.kind;
  reading.volume().shown_inverted = first.inverted;
  if (first.inverted) reading.note("The images are MONOCHROME1, so low values are shown bright.");
  if (first.mosaic)
    reading.warn("Each image is a mosaic of slices, which is shown as it is stored and not in its place.");
  if (first.has_modality_table)
    reading.warn("The modality look-up table is not applied, so the values are the stored ones.");
}

std::vector<Image> arrange_unplaced(Reading& reading, Series series) {
  if (series.front().file != series.back().file) sort_by_time(series);
  take_values(reading, series, 1);
  reading.warn("The images have no positions, so they are stacked in order, and left and right are not known.");
  const glm::dvec3 spacing(series[0].pixel_spacing, series[0].slice_spacing);
  place_unoriented(reading, scaling(usable_spacing(reading, spacing)), spacing.x > 0 ? "mm" : "");
  return series;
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
  std::ranges::stable_sort(all, {}, [](const Series& series) { return series[0].series_number; });
  return all;
}

std::string describe(const Series& series) {
  return fmt::format("{}, {} image{} of {} x {}", series[0].title, series.size(), series.size() > 1 ? "s" : "",
                     series[0].shape.width, series[0].shape.height);
}

std::vector<Image> arrange(Reading& reading, Series series) {
  drop_copies(reading, series);
  if (!series[0].position) return arrange_unplaced(reading, std::move(series));

  const std::vector<Place> places = places_of(std::move(series));
  const auto [fewest, most] = std::ranges::minmax_element(places, {}, &Place::size);
  if (fewest->size() != most->size()) {
    reading.warn("Positions have from {} to {} images each, and only the first {} of each are read.", fewest->size(),
                 most->size(), fewest->size());
  } else if (most->size() > 1) {
    reading.note("Each position has {} images, which are taken to be frames.", most->size());
  }
  const std::vector<std::size_t> grid = even_grid(reading, places);
  std::vector<Image> slices;
  for (std::size_t frame = 0; frame < fewest->size(); ++frame) {
    for (const std::size_t place : grid) slices.push_back(places[place][frame]);
  }
  take_values(reading, slices, std::ssize(*fewest));

  const Image& first = places[0][0];
  const glm::dvec3 spacing = usable_spacing(reading, {first.pixel_spacing, first.slice_spacing > 0 ? first.slice_spacing
                                                                           : first.thickness > 0   ? first.thickness
                                                                                                   : 1});
  const glm::dvec3 step = grid.size() == 1 ? normal_of(first) * spacing.z
                                           : (*places.back()[0].position - *first.position) / double(grid.size() - 1);
  place_in_lps(reading, affine({first.along_row * spacing.x, first.along_column * spacing.y, step}, *first.position),
               "mm");
  note_lean(reading, places, step);
  return slices;
}

}  // namespace voxloupe::io::dicom
