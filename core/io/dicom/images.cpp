#include "core/io/dicom/images.hpp"

#include <cmath>

#include "core/io/bytes/text.hpp"
#include "core/io/dicom/frames.hpp"
#include "core/io/dicom/tiles.hpp"
#include "core/io/voxel_types.hpp"

namespace voxloupe::io::dicom {
namespace {

constexpr std::int64_t kMostFrames = 200'000;

void read_spacing(Image& image) {
  const Attributes& attributes = image.attributes;
  for (const char* name :
       {"PixelSpacing", "ImagerPixelSpacing", "ImagePlanePixelSpacing", "NominalScannedPixelSpacing"}) {
    if (!attributes.has(name)) continue;
    const std::vector<double> spacing = attributes.lengths(name, 2);
    image.pixel_spacing = glm::abs(glm::dvec2(spacing[1], spacing[0]));  // the distance between rows comes first
    break;
  }
  image.slice_spacing = std::abs(attributes.number("SpacingBetweenSlices").value_or(0));
  image.thickness = std::abs(attributes.number("SliceThickness").value_or(0));
}

// PS3.3 C.8.5.5. Traces and spectra are regions too, with seconds along x.
void read_ultrasound_regions(Image& image) {
  constexpr double kTwoDimensional = 1;
  constexpr double kCentimetres = 3;
  double largest = -1;
  bool differ = false;
  for (const Attributes& region : image.attributes.items("SequenceOfUltrasoundRegions")) {
    const auto pair = [&](const char* x, const char* y) {
      return glm::dvec2(region.number(x).value_or(0), region.number(y).value_or(0));
    };
    const glm::dvec2 spacing = 10.0 * glm::abs(pair("PhysicalDeltaX", "PhysicalDeltaY"));
    if (region.number("RegionSpatialFormat").value_or(kTwoDimensional) > kTwoDimensional ||
        pair("PhysicalUnitsXDirection", "PhysicalUnitsYDirection") != glm::dvec2(kCentimetres) ||
        spacing.x * spacing.y == 0) {
      continue;
    }
    const glm::dvec2 size =
        pair("RegionLocationMaxX1", "RegionLocationMaxY1") - pair("RegionLocationMinX0", "RegionLocationMinY0");
    differ |= largest >= 0 && glm::distance(spacing, image.pixel_spacing) > 1e-3 * spacing.x;
    if (std::abs(size.x * size.y) <= largest) continue;
    largest = std::abs(size.x * size.y);
    image.pixel_spacing = spacing;
  }
  if (differ)
    image.warnings.emplace_back("The ultrasound regions differ in pixel size, and the largest one's is used.");
}

Image image_of(const Attributes& attributes, std::size_t file) {
  const auto whole = [&](const char* name) { return integer(attributes.text(name), name); };
  const auto real_or = [&](const char* name, double fallback) {
    return attributes.has(name) ? real(attributes.text(name), name) : fallback;
  };
  Image image{.file = file,
              .attributes = attributes,
              .series = attributes.word("SeriesInstanceUID"),
              .shape = {whole("Columns"), whole("Rows"), whole("PixelChannels"),
                        voxel_type_named(attributes.text("PixelType"))},
              .values = {{real_or("RescaleSlope", 1), real_or("RescaleIntercept", 0)}},
              .indices = attributes.numbers("DimensionIndexValues")};
  image.shape.stacked({}).check_size();
  if (image.shape.channels == 3) image.shape.kind = ChannelKind::Color;
  image.frame_shape = image.shape;
  ValueScale& scale = image.values.scale;
  if (scale.slope == 0) scale.slope = 1;  // some scanners write 0 for "none"
  if (!std::isfinite(scale.real(1))) fail("RescaleSlope or RescaleIntercept is not a number");
  read_spacing(image);
  read_plane(image, attributes);
  return image;
}

// Segment numbers mean something only within their file, and frames without positions are a stack by themselves.
std::string own_series(const Image& image, std::size_t frames) {
  if (is_segmentation(image)) {
    for (const char* name : {"ConcatenationUID", "SOPInstanceUID"}) {
      if (image.attributes.has(name)) return "/" + image.attributes.word(name);
    }
  } else if (frames == 1 || image.position) {
    return "";
  }
  return fmt::format("/{}", image.file);
}

}  // namespace

void read_plane(Image& image, const Attributes& attributes) {
  const std::vector<double> cosines = attributes.lengths("ImageOrientationPatient", 6);
  const glm::dvec3 along_row(cosines[0], cosines[1], cosines[2]);
  const glm::dvec3 along_column(cosines[3], cosines[4], cosines[5]);
  if (!attributes.has("ImagePositionPatient") || glm::length(glm::cross(along_row, along_column)) < 0.1) return;
  const std::vector<double> position = attributes.lengths("ImagePositionPatient", 3);
  image.position = {position[0], position[1], position[2]};
  image.along_row = glm::normalize(along_row);
  image.along_column = glm::normalize(along_column);
}

bool is_segmentation(const Image& image) {
  return is_one_of(image.attributes.word("SegmentationType"), {"binary", "fractional", "labelmap"});
}

std::vector<Image> images_of(std::string description, std::size_t file) {
  if (description.empty()) return {};
  Attributes shared(std::move(description));
  const std::int64_t frames = std::max<std::int64_t>(integer(shared.text("NumberOfFrames"), "NumberOfFrames"), 1);
  if (frames > kMostFrames) fail("it claims {} frames, and at most {} are read", frames, kMostFrames);
  const std::vector<Attributes> own = shared.items("PerFrameFunctionalGroupsSequence");
  if (!own.empty() && std::ssize(own) != frames) fail("it claims {} frames, but describes {}", frames, own.size());

  bool groups_place_frames = false;
  if (const auto groups = shared.items("SharedFunctionalGroupsSequence"); !groups.empty()) {
    shared = shared.with(groups[0]);
    groups_place_frames = groups[0].has("ImagePositionPatient") && !own.empty();
  }
  Image first = image_of(shared, file);
  if (!first.position || !shared.has("PixelSpacing")) read_ultrasound_regions(first);
  std::vector<Image> images(frames, first);
  for (int frame = 0; frame < frames; ++frame) {
    if (!own.empty()) {
      images[frame] = image_of(shared.with(own[frame]), file);
      if (images[frame].pixel_spacing == glm::dvec2(0)) images[frame].pixel_spacing = first.pixel_spacing;
      groups_place_frames |= own[frame].has("ImagePositionPatient");
    }
    images[frame].frame = images[frame].slice = frame;
  }
  if (!groups_place_frames) place_frames(images);
  if (frames == 1) images = cut_into_tiles(images[0]);
  for (Image& image : images) image.series += own_series(image, images.size());
  return images;
}

}  // namespace voxloupe::io::dicom
