#include "core/io/dicom/stack.hpp"

#include <algorithm>
#include <cmath>

#include "core/io/placement.hpp"

namespace voxloupe::io::dicom {
namespace {

constexpr double kMostSparseSlices = 1 << 14;

// Above the first place. Places without positions are one apart.
std::vector<double> heights_of(const std::vector<Place>& places) {
  const Image& first = places[0][0];
  std::vector<double> heights(places.size());
  for (std::size_t i = 1; i < places.size(); ++i) {
    heights[i] = first.position ? glm::dot(*places[i][0].position - *first.position, first.normal()) : double(i);
    if (!std::isfinite(heights[i])) fail("the slices' positions are out of range");
  }
  if (places.size() > 1 && heights.back() <= 0) fail("the slices' positions and directions contradict each other");
  return heights;
}

// Empty unless each gap is a whole number of steps.
std::vector<int> slices_in_steps(const std::vector<double>& gaps, double step) {
  std::vector<int> slices{0};
  for (const double gap : gaps) {
    const double steps = std::round(gap / step);
    if (!(steps >= 1 && slices.back() + steps < kMostSparseSlices && std::abs(gap / step - steps) < 0.1)) return {};
    slices.push_back(slices.back() + int(steps));
  }
  return slices;
}

void note_tilt(Reading& reading, const std::vector<Place>& places, glm::dvec3 step) {
  const Image& first = places[0][0];
  const glm::dvec3 normal = first.normal();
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

void place_without_positions(Reading& reading, const Image& first) {
  if (reading.volume().layout.dims.z > 1) {
    reading.warn("The images have no positions, so they are stacked in order, and left and right are not known.");
  } else {
    reading.note("The image has no position, so left and right are not known.");
  }
  glm::dvec3 spacing(first.pixel_spacing, first.slice_spacing);
  const std::vector<double> aspect = first.attributes.numbers("PixelAspectRatio");  // height, then width
  if (spacing.x == 0 && aspect.size() == 2 && aspect[0] > 0 && aspect[1] > 0) spacing.y = aspect[0] / aspect[1];
  place_unoriented(reading, scaling(usable_spacing(reading, spacing)), spacing.x > 0 ? "mm" : "");
}

}  // namespace

std::vector<Place> places_of(std::vector<Image> images) {
  const glm::dvec3 normal = images[0].normal();
  const double same = std::clamp(0.02 * images[0].pixel_spacing.x, 1e-6, 0.01);  // mm
  const auto height = [&](const Image& image) {
    return image.position ? glm::dot(*image.position, normal) : image.slice;
  };
  std::ranges::stable_sort(images, {}, height);
  std::vector<Place> places;
  for (Image& image : images) {
    if (places.empty() || height(image) - height(places.back()[0]) > same) places.emplace_back();
    places.back().push_back(std::move(image));
  }
  return places;
}

std::vector<std::size_t> even_grid(Reading& reading, const std::vector<Place>& places) {
  const std::size_t last = places.size() - 1;
  if (last == 0) return {0};
  const std::vector<double> heights = heights_of(places);
  const double mean = heights[last] / double(last);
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

std::vector<int> sparse_grid(Reading& reading, const std::vector<Place>& places) {
  const Image& first = places[0][0];
  const std::vector<double> heights = heights_of(places);
  std::vector<double> gaps(places.size() - 1);
  if (gaps.empty()) return {0};
  std::transform(heights.begin() + 1, heights.end(), heights.begin(), gaps.begin(), std::minus());
  std::vector<int> slices = slices_in_steps(gaps, first.position ? first.slice_spacing : 1);
  if (!slices.empty()) return slices;

  // A single gap says little about the step.
  const double least = std::ranges::min(gaps);
  for (const double step : {gaps.size() == 1 ? first.thickness : least, least, first.thickness}) {
    slices = slices_in_steps(gaps, step);
    if (slices.empty()) continue;
    if (first.slice_spacing > 0 || std::abs(step - first.thickness) > 0.1 * step) {
      reading.warn("No SpacingBetweenSlices fits the stored slices, so they are put in steps of {:.4g} mm.", step);
    }
    return slices;
  }
  const double steps = std::ceil(std::min(heights.back() / std::max(least, 0.0), kMostSparseSlices - 1));
  reading.warn("The stored slices are unevenly spaced. Each lies on the nearest of {:g} even steps.", steps + 1);
  for (const double height : heights) {
    slices.push_back(int(std::lround(std::clamp(height / heights.back(), 0.0, 1.0) * steps)));
  }
  return slices;
}

void place_stack(Reading& reading, const std::vector<Place>& places) {
  const Image& first = places[0][0];
  if (!first.position) return place_without_positions(reading, first);
  const glm::dvec3 spacing = usable_spacing(reading, {first.pixel_spacing, first.slice_spacing > 0 ? first.slice_spacing
                                                                           : first.thickness > 0   ? first.thickness
                                                                                                   : 1});
  const int steps = reading.volume().layout.dims.z - 1;
  const glm::dvec3 step =
      steps == 0 ? first.normal() * spacing.z : (*places.back()[0].position - *first.position) / double(steps);
  place_in_lps(reading, affine({first.along_row * spacing.x, first.along_column * spacing.y, step}, *first.position),
               "mm");
  note_tilt(reading, places, step);
}

}  // namespace voxloupe::io::dicom
