#include "core/io/dicom/images.hpp"

#include <cmath>

#include "core/io/bytes/text.hpp"
#include "core/io/type_names.hpp"

namespace voxloupe::io::dicom {
namespace {

constexpr std::int64_t kMostFrames = 200'000;

// For values that only sort or describe images, where a malformed one is no reason to refuse the file.
double hint(const Fields& fields, std::string_view name) {
  const std::vector<std::string_view> values = split(fields.find(name).value_or(""), "\\ ");
  const double value = values.empty() ? 0 : to_real(values[0]).value_or(0);
  return std::isfinite(value) ? value : 0;
}

std::vector<double> lengths(const Fields& fields, std::string_view name, std::size_t count) {
  std::vector<double> values = fields.reals_or(name, count, 0);
  for (const double value : values) {
    if (!(std::abs(value) < 1e12)) fail("{} is out of range: {}", name, quote(fields.at(name)));
  }
  return values;
}

void read_placement(Image& image, const Fields& fields) {
  const std::vector<double> spacing =
      lengths(fields, fields.find("PixelSpacing") ? "PixelSpacing" : "ImagerPixelSpacing", 2);
  image.pixel_spacing = glm::abs(glm::dvec2(spacing[1], spacing[0]));  // the distance between rows comes first
  image.slice_spacing = std::abs(hint(fields, "SpacingBetweenSlices"));
  image.thickness = std::abs(hint(fields, "SliceThickness"));

  const std::vector<double> cosines = lengths(fields, "ImageOrientationPatient", 6);
  const glm::dvec3 along_row(cosines[0], cosines[1], cosines[2]);
  const glm::dvec3 along_column(cosines[3], cosines[4], cosines[5]);
  if (!fields.find("ImagePositionPatient") || glm::length(glm::cross(along_row, along_column)) < 0.1) return;
  const std::vector<double> position = lengths(fields, "ImagePositionPatient", 3);
  image.position = {position[0], position[1], position[2]};
  image.along_row = glm::normalize(along_row);
  image.along_column = glm::normalize(along_column);
}

Image image_of(const Fields& fields, std::size_t file) {
  Image image{.file = file,
              .instance = fields.word("SOPInstanceUID"),
              .series = fields.word("SeriesInstanceUID"),
              .series_number = hint(fields, "SeriesNumber"),
              .shape = {integer(fields.at("Columns"), "Columns"), integer(fields.at("Rows"), "Rows"),
                        fields.integer_or("PixelChannels", 1), voxel_type_named(fields.at("PixelType"))},
              .scale = {fields.real_or("RescaleSlope", fields.real_or("DoseGridScaling", 1)),
                        fields.real_or("RescaleIntercept", 0)},
              .compressed = fields.find("Compressed").has_value(),
              .inverted = fields.word("PhotometricInterpretation") == "monochrome1",
              .mosaic = fields.word("ImageType").find("mosaic") != std::string::npos,
              .has_modality_table = fields.find("ModalityLUTSequence").has_value()};
  image.shape.stacked({}).bytes();
  if (image.shape.channels == 3) image.shape.kind = ChannelKind::Color;
  if (image.scale.slope == 0) image.scale.slope = 1;  // some scanners write 0 for "none"
  if (!std::isfinite(image.scale.real(1))) fail("RescaleSlope or RescaleIntercept is not a number");
  image.title =
      quote(trim(fmt::format("{} {} {}", fields.find("Modality").value_or(""), fields.find("SeriesNumber").value_or(""),
                             fields.find("SeriesDescription").value_or(""))));
  image.time_order = {hint(fields, "TemporalPositionIndex"), hint(fields, "TemporalPositionIdentifier"),
                      hint(fields, "EchoNumbers"),           hint(fields, "TriggerTime"),
                      hint(fields, "AcquisitionNumber"),     hint(fields, "InstanceNumber")};
  read_placement(image, fields);
  return image;
}

// Without functional groups, a position is that of the first frame. Only a dose grid says where the others are.
void place_plain_frames(std::vector<Image>& images, const Fields& fields) {
  if (!fields.find("GridFrameOffsetVector") || !images[0].position) {
    for (Image& image : images) image.position.reset();
    return;
  }
  const std::vector<double> offsets = lengths(fields, "GridFrameOffsetVector", images.size());
  for (Image& image : images) {
    *image.position += (offsets[image.frame] - offsets[0]) * glm::cross(image.along_row, image.along_column);
  }
}

}  // namespace

std::vector<Image> images_of(std::string_view description, std::size_t file) {
  const std::vector<std::string_view> sections = split(description, "\f");
  if (sections.empty()) return {};
  Fields shared;
  shared.set_all(split(sections[0], "\n"));
  const std::int64_t frames = std::max<std::int64_t>(shared.integer_or("NumberOfFrames", 1), 1);
  if (frames > kMostFrames) fail("it claims {} frames, and at most {} are read", frames, kMostFrames);
  if (sections.size() > 1 && std::ssize(sections) - 1 != frames) {
    fail("it claims {} frames, but describes {}", frames, sections.size() - 1);
  }

  std::vector<Image> images(frames, image_of(shared, file));
  bool own_positions = false;
  for (int frame = 0; frame < frames; ++frame) {
    if (sections.size() > 1) {
      Fields fields = shared;
      fields.set_all(split(sections[frame + 1], "\n"));
      images[frame] = image_of(fields, file);
      own_positions |= fields.find("ImagePositionPatient") != shared.find("ImagePositionPatient");
    }
    images[frame].frame = frame;
  }
  if (frames > 1 && !own_positions) place_plain_frames(images, shared);
  // Frames that have no positions are a stack by themselves.
  for (Image& image : images) image.series += frames > 1 && !image.position ? fmt::format("/{}", file) : "";
  return images;
}

}  // namespace voxloupe::io::dicom
