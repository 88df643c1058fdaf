#include <gdcmPixmapReader.h>
#include <gdcmSequenceOfFragments.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <thread>
#include <vector>

#include "core/io/dicom/worker/elements.hpp"
#include "core/io/dicom/worker/pixel_format.hpp"
#include "core/support/error.hpp"

namespace voxloupe::io::dicom {
namespace {

using Bytes = std::vector<char>;

constexpr std::string_view kUndecodable = "the compressed pixel data are damaged, or of a kind that is not supported";

// Bits outside the stored ones may hold overlays or nothing, and the highest stored bit is the sign.
template <class T>
void keep_stored_bits(Bytes& frame, const PixelFormat& format) {
  const std::size_t above = 8 * sizeof(T) - 1 - format.high_bit;
  const std::size_t unused = 8 * sizeof(T) - format.bits_stored;
  for (T& value : std::span(reinterpret_cast<T*>(frame.data()), frame.size() / sizeof(T))) {
    value = format.is_signed ? T(std::make_signed_t<T>(value << above) >> unused) : T(T(value << above) >> unused);
  }
}

// GDCM turns big-endian pixel data round in words of 16 bits, whatever the size of a sample.
void swap_halves(Bytes& frame) {
  for (auto sample = frame.begin(); sample != frame.end(); sample += 4) std::rotate(sample, sample + 2, sample + 4);
}

Bytes interleaved(const Bytes& planes, const PixelFormat& format) {
  const std::size_t width = format.sample_bytes();
  Bytes pixels(planes.size());
  for (std::size_t i = 0; i < format.pixels() * 3; ++i) {
    std::memcpy(&pixels[i * width], &planes[(i % 3 * format.pixels() + i / 3) * width], width);
  }
  return pixels;
}

// PS3.3 C.7.6.3.1.2, inverted.
void rgb_from_ybr(Bytes& frame) {
  const auto level = [](double value) { return char(std::clamp(std::lround(value), 0L, 255L)); };
  for (std::size_t i = 0; i + 2 < frame.size(); i += 3) {
    const double y = std::uint8_t(frame[i]);
    const double blue = std::uint8_t(frame[i + 1]) - 128;
    const double red = std::uint8_t(frame[i + 2]) - 128;
    frame[i] = level(y + 1.402 * red);
    frame[i + 1] = level(y - 0.344136 * blue - 0.714136 * red);
    frame[i + 2] = level(y + 1.772 * blue);
  }
}

Bytes looked_up(const Bytes& indices, const gdcm::LookupTable& palette) {
  Bytes colors(indices.size() * 3);
  if (!palette.Decode(colors.data(), colors.size(), indices.data(), indices.size())) fail("the palette is damaged");
  return colors;
}

void normalize_samples(Bytes& frame, const PixelFormat& format) {
  if (format.bits_stored < format.bits_allocated && !format.is_real) {
    if (format.bits_allocated == 8) keep_stored_bits<std::uint8_t>(frame, format);
    if (format.bits_allocated == 16) keep_stored_bits<std::uint16_t>(frame, format);
    if (format.bits_allocated == 32) keep_stored_bits<std::uint32_t>(frame, format);
  }
  if (format.samples != 3) return;
  if (format.planar) frame = interleaved(frame, format);
  if (format.photometric.starts_with("YBR_FULL") && format.bits_allocated == 8) rgb_from_ybr(frame);
}

std::span<const char> native_pixels(const gdcm::DataSet& data) {
  for (const std::uint16_t element : {0x0010, 0x0008, 0x0009}) {
    if (const std::string_view bytes = bytes_of(data, {0x7fe0, element}); !bytes.empty()) return bytes;
  }
  fail("the pixel data are missing");
}

Bytes native_frame(std::span<const char> all, const PixelFormat& format, std::size_t index) {
  const bool halved = format.photometric == "YBR_FULL_422" && format.samples == 3 && format.bits_allocated == 8;
  const std::size_t bits = format.pixels() * (halved ? 2 : format.samples) * format.bits_allocated;
  if ((index + 1) * bits > all.size() * 8) fail("the pixel data are shorter than the header says");
  const char* stored = all.data() + index * bits / 8;
  if (format.bits_allocated > 1 && !halved) return {stored, stored + format.frame_bytes()};

  Bytes frame(format.frame_bytes());
  if (halved) {  // two pixels share their colour: Y Y Cb Cr
    for (std::size_t i = 0; i < format.pixels() / 2 * 2; ++i) {
      const char* pair = stored + i / 2 * 4;
      std::ranges::copy(std::array{pair[i % 2], pair[2], pair[3]}, &frame[3 * i]);
    }
  } else {
    for (std::size_t i = 0, bit = index * bits; i < frame.size(); ++i, ++bit)
      frame[i] = char(all[bit / 8] >> bit % 8 & 1);
  }
  return frame;
}

/// Frames that GDCM has to decode, or look up in a palette.
class CodedFrames {
 public:
  CodedFrames(DicomFile& file, const PixelFormat& format) : format_(format) {
    reader_.SetStream(file.rewound());
    if (format.is_label_map || !reader_.Read()) set_up_pixmap(file);
    format_.high_bit = format_.bits_stored - 1;  // GDCM has shifted the bits down
  }

  Bytes frame(std::size_t index) {
    const gdcm::Pixmap& all = reader_.GetPixmap();
    const gdcm::SequenceOfFragments* fragments = all.GetDataElement().GetSequenceOfFragments();
    Bytes frame;
    if (format_.frames > 1 && fragments != nullptr && fragments->GetNumberOfFragments() == format_.frames) {
      frame = decoded(with_only(all, fragments->GetFragment(index)), 1);
    } else {
      if (whole_.empty()) whole_ = decoded(all, format_.frames);
      frame.assign(&whole_[index * format_.frame_bytes()], whole_.data() + (index + 1) * format_.frame_bytes());
    }
    normalize_samples(frame, format_);
    return format_.has_palette() ? looked_up(frame, all.GetLUT()) : frame;
  }

 private:
  // GDCM's reader refuses the classes that are newer than it, though its codecs can decode them.
  void set_up_pixmap(const DicomFile& file) {
    if (format_.samples != 1 || format_.has_palette()) fail("{}", kUndecodable);
    gdcm::Pixmap& pixmap = reader_.GetPixmap();
    pixmap.SetNumberOfDimensions(3);
    pixmap.SetDimension(0, format_.columns);
    pixmap.SetDimension(1, format_.rows);
    pixmap.SetDimension(2, format_.frames);
    pixmap.SetPixelFormat(
        gdcm::PixelFormat(1, format_.bits_allocated, format_.bits_stored, format_.high_bit, format_.is_signed ? 1 : 0));
    pixmap.SetPhotometricInterpretation(gdcm::PhotometricInterpretation::MONOCHROME2);
    pixmap.SetTransferSyntax(file.syntax());
    pixmap.SetDataElement(file.data().GetDataElement(gdcm::Tag(0x7fe0, 0x0010)));
  }

  static gdcm::Pixmap with_only(gdcm::Pixmap pixmap, const gdcm::Fragment& fragment) {
    const gdcm::SmartPointer<gdcm::SequenceOfFragments> fragments = new gdcm::SequenceOfFragments;
    fragments->AddFragment(fragment);
    gdcm::DataElement pixels(gdcm::Tag(0x7fe0, 0x0010));
    pixels.SetValue(*fragments);
    pixmap.SetDataElement(pixels);
    pixmap.SetDimension(2, 1);
    pixmap.SetNumberOfDimensions(2);
    return pixmap;
  }

  Bytes decoded(const gdcm::Pixmap& pixmap, std::size_t frames) {
    const std::size_t size = frames * format_.frame_bytes();
    if (pixmap.GetBufferLength() != size || pixmap.GetColumns() != format_.columns) {
      fail("the compressed pixel data do not have the size that the header gives");
    }
    Bytes bytes(size);
    if (!pixmap.GetBuffer(bytes.data()) || pixmap.GetBufferLength() != size) fail("{}", kUndecodable);
    // A codec may have changed the colours' order and space.
    format_.planar = pixmap.GetPlanarConfiguration() == 1;
    if (format_.samples == 3) format_.photometric = pixmap.GetPhotometricInterpretation().GetString();
    return bytes;
  }

  gdcm::PixmapReader reader_;
  PixelFormat format_;
  Bytes whole_;
};

}  // namespace

void decode(DicomFile& file, std::size_t first_frame, std::size_t frames,
            const std::function<void(std::span<const char>)>& send) {
  const PixelFormat format(file);
  if (first_frame + frames > format.frames) fail("the file changed while it was being read");
  // JPEG 2000 decodes on a thread for each core, and their stacks count as memory.
  limit_task(double(file.size() + format.frames * format.frame_bytes()) + 5e5 * std::thread::hardware_concurrency());
  if (file.syntax().IsEncapsulated() || format.has_palette()) {
    CodedFrames coded(file, format);
    for (std::size_t i = 0; i < frames; ++i) send(coded.frame(first_frame + i));
    return;
  }
  for (std::size_t i = 0; i < frames; ++i) {
    Bytes frame = native_frame(native_pixels(file.data()), format, first_frame + i);
    if (file.syntax() == gdcm::TransferSyntax::ExplicitVRBigEndian && format.bits_allocated == 32 && !format.is_real) {
      swap_halves(frame);
    }
    normalize_samples(frame, format);
    send(frame);
  }
}

}  // namespace voxloupe::io::dicom
