#pragma once

#include <string>

#include "core/io/dicom/worker/dicom_file.hpp"

namespace voxloupe::io::dicom {

/// The Image Pixel module.
struct PixelFormat {
  /// Throws Error where it is not supported, or the file is too small for it.
  explicit PixelFormat(const DicomFile& file);

  bool has_palette() const { return photometric == "PALETTE COLOR" && !is_label_map; }
  std::size_t sample_bytes() const { return (bits_allocated + 7) / 8; }
  std::size_t pixels() const { return rows * columns; }
  std::size_t frame_bytes() const { return pixels() * samples * sample_bytes(); }

  std::size_t rows;
  std::size_t columns;
  std::size_t samples;
  std::size_t frames;
  std::size_t bits_allocated;
  std::size_t bits_stored;
  std::size_t high_bit;
  bool is_signed;
  bool is_real;
  bool is_label_map;
  bool planar;
  std::string photometric;
};

}  // namespace voxloupe::io::dicom
