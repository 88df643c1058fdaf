#include <gdcmSequenceOfItems.h>

#include <algorithm>
#include <array>

#include "core/io/dicom/worker/pixel_format.hpp"
#include "core/support/error.hpp"

namespace voxloupe::io::dicom {
namespace {

struct Attribute {
  std::uint32_t tag;
  std::string_view keyword;
};

constexpr std::array kTextAttributes{
    Attribute{0x0008'0008, "ImageType"},
    Attribute{0x0008'0018, "SOPInstanceUID"},
    Attribute{0x0008'0060, "Modality"},
    Attribute{0x0008'103e, "SeriesDescription"},
    Attribute{0x0018'0050, "SliceThickness"},
    Attribute{0x0018'0086, "EchoNumbers"},
    Attribute{0x0018'0088, "SpacingBetweenSlices"},
    Attribute{0x0018'1060, "TriggerTime"},
    Attribute{0x0018'1164, "ImagerPixelSpacing"},
    Attribute{0x0020'000e, "SeriesInstanceUID"},
    Attribute{0x0020'0011, "SeriesNumber"},
    Attribute{0x0020'0012, "AcquisitionNumber"},
    Attribute{0x0020'0013, "InstanceNumber"},
    Attribute{0x0020'0032, "ImagePositionPatient"},
    Attribute{0x0020'0037, "ImageOrientationPatient"},
    Attribute{0x0020'0100, "TemporalPositionIdentifier"},
    Attribute{0x0028'0004, "PhotometricInterpretation"},
    Attribute{0x0028'0030, "PixelSpacing"},
    Attribute{0x0028'1052, "RescaleIntercept"},
    Attribute{0x0028'1053, "RescaleSlope"},
    Attribute{0x3004'000c, "GridFrameOffsetVector"},
    Attribute{0x3004'000e, "DoseGridScaling"},
};

// Frame content, plane position, plane orientation, pixel measures and pixel value transformation.
constexpr std::array<std::uint32_t, 5> kFunctionalGroups{0x0020'9111, 0x0020'9113, 0x0020'9116, 0x0028'9110,
                                                         0x0028'9145};

void for_each_item(const gdcm::DataSet& data, const gdcm::Tag& tag,
                   const std::function<void(const gdcm::DataSet&)>& use) {
  if (!data.FindDataElement(tag)) return;
  const gdcm::SmartPointer<gdcm::SequenceOfItems> items = data.GetDataElement(tag).GetValueAsSQ();
  if (items == nullptr) return;
  for (const gdcm::Item& item : items->Items) use(item.GetNestedDataSet());
}

std::string attributes_in(const gdcm::DataSet& data) {
  std::string lines;
  for (const Attribute& attribute : kTextAttributes) {
    const std::string text = text_of(data, gdcm::Tag(attribute.tag));
    if (!text.empty()) lines += fmt::format("{}={}\n", attribute.keyword, text);
  }
  if (const std::uint32_t time = unsigned_of(data, {0x0020, 0x9128}))
    lines += fmt::format("TemporalPositionIndex={}\n", time);
  return lines;
}

std::string attributes_in_groups(const gdcm::DataSet& groups) {
  std::string lines;
  for (const std::uint32_t group : kFunctionalGroups) {
    for_each_item(groups, gdcm::Tag(group), [&](const gdcm::DataSet& item) { lines += attributes_in(item); });
  }
  return lines;
}

}  // namespace

PixelFormat::PixelFormat(const DicomFile& file)
    : rows(unsigned_of(file.data(), {0x0028, 0x0010})),
      columns(unsigned_of(file.data(), {0x0028, 0x0011})),
      samples(unsigned_of(file.data(), {0x0028, 0x0002}, 1)),
      frames(std::max(std::atoi(text_of(file.data(), {0x0028, 0x0008}).c_str()), 1)),
      bits_allocated(unsigned_of(file.data(), {0x0028, 0x0100})),
      bits_stored(unsigned_of(file.data(), {0x0028, 0x0101}, bits_allocated)),
      high_bit(unsigned_of(file.data(), {0x0028, 0x0102}, bits_stored - 1)),
      is_signed(unsigned_of(file.data(), {0x0028, 0x0103}) == 1),
      is_real(bits_allocated >= 32 &&
              !file.data().FindDataElement(gdcm::Tag(0x0028, 0x0103))),  // floats have no such field
      planar(unsigned_of(file.data(), {0x0028, 0x0006}) == 1),
      photometric(text_of(file.data(), {0x0028, 0x0004})) {
  if (rows == 0 || columns == 0 || rows > 0xffff || columns > 0xffff)
    fail("the image claims {} x {} pixels", columns, rows);
  if (std::ranges::count(std::array<std::size_t, 5>{1, 8, 16, 32, 64}, bits_allocated) == 0 ||
      (samples != 1 && (samples != 3 || has_palette()))) {
    fail("pixels of {} samples of {} bits are not supported", samples, bits_allocated);
  }
  if (bits_stored == 0 || bits_stored > bits_allocated) bits_stored = bits_allocated;
  if (high_bit >= bits_allocated || high_bit + 1 < bits_stored) high_bit = bits_stored - 1;

  // A blank picture in JPEG 2000 or JPEG-LS is tiny, but each frame still has markers and a fragment of its own.
  const double bits = double(pixels()) * double(photometric == "YBR_FULL_422" ? 2 : samples) * double(bits_allocated);
  const double least = double(frames) * (file.syntax().IsEncapsulated() ? 16 + bits / 8e6 : bits / 8);
  if (least > double(file.size())) {
    fail("the file is cut short: it cannot hold {} x {} x {} pixels", columns, rows, frames);
  }
}

std::string describe(const DicomFile& file) {
  if (!file.has_image()) return "";
  const PixelFormat format(file);
  const char kind = format.is_real ? 'f' : format.is_signed && !format.has_palette() ? 'i' : 'u';
  std::string text = fmt::format("Rows={}\nColumns={}\nNumberOfFrames={}\nPixelChannels={}\nPixelType={}{}\n",
                                 format.rows, format.columns, format.frames, format.has_palette() ? 3 : format.samples,
                                 kind, 8 * format.sample_bytes());
  if (file.syntax().IsEncapsulated()) text += "Compressed=\n";
  if (file.data().FindDataElement(gdcm::Tag(0x0028, 0x3000))) text += "ModalityLUTSequence=\n";
  text += attributes_in(file.data());
  for_each_item(file.data(), {0x5200, 0x9229},
                [&](const gdcm::DataSet& shared) { text += attributes_in_groups(shared); });
  for_each_item(file.data(), {0x5200, 0x9230},
                [&](const gdcm::DataSet& own) { text += "\f\n" + attributes_in_groups(own); });
  return text;
}

}  // namespace voxloupe::io::dicom
