#include "core/io/dicom/worker/pixel_format.hpp"

#include <algorithm>
#include <array>

#include "core/io/dicom/worker/elements.hpp"
#include "core/support/error.hpp"

namespace voxloupe::io::dicom {

PixelFormat::PixelFormat(const DicomFile& file)
    : rows(unsigned_of(file.data(), {0x0028, 0x0010})),
      columns(unsigned_of(file.data(), {0x0028, 0x0011})),
      samples(unsigned_of(file.data(), {0x0028, 0x0002}, 1)),
      frames(std::max(std::atoi(text_of(file.data(), {0x0028, 0x0008}).c_str()), 1)),
      bits_allocated(unsigned_of(file.data(), {0x0028, 0x0100})),
      bits_stored(unsigned_of(file.data(), {0x0028, 0x0101}, bits_allocated)),
      high_bit(unsigned_of(file.data(), {0x0028, 0x0102}, bits_stored - 1)),
      is_signed(unsigned_of(file.data(), {0x0028, 0x0103}) == 1),
      is_real(file.data().FindDataElement(gdcm::Tag(0x7fe0, 0x0008)) ||
              file.data().FindDataElement(gdcm::Tag(0x7fe0, 0x0009))),
      is_label_map(text_of(file.data(), {0x0062, 0x0001}) == "LABELMAP"),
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

}  // namespace voxloupe::io::dicom
