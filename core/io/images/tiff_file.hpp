#pragma once

#include <optional>

#include "core/io/images/pixel_colors.hpp"
#include "core/io/images/planes.hpp"

namespace voxloupe::io {

/// Its count is the number of planes in a MetaMorph stack.
constexpr int kMetaMorphPlanesTag = 33629;

struct TiffPage {
  Path file;
  std::uint64_t directory = 0;  // its offset in the file; 0 for a page that has none, and is only `stored_at`
  PlaneShape shape;             // once it is upright
  bool thumbnail = false;
  std::optional<std::uint64_t> stored_at;  // where the pixels lie, if they are uncompressed and in one piece
  bool big_endian = false;
  int orientation = 1;

  /// A page that is declared but not there. Its pixels are zero.
  bool is_missing() const { return file.empty(); }
};

/// A TIFF file's directories. All but `pages` describe the first.
struct TiffFile {
  std::vector<TiffPage> pages;
  std::string description;
  glm::dvec2 resolution{0};  // pixels to the unit
  std::string_view resolution_unit;
  bool white_is_zero = false;
  bool planar = false;  // each sample is stored apart
  bool from_metamorph = false;
  Palette palette;
};

/// Reads every directory, and checks that the pixels it names are in the file.
TiffFile scan_tiff(const Path& path, const Progress& progress);

/// For a page that is not missing. Safe to call from several threads.
void decode_tiff_page(const TiffPage& page, std::byte* out);

}  // namespace voxloupe::io
