#include "core/io/images/tiff_file.hpp"

#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "core/io/bytes/text.hpp"
#include "core/io/images/tiff_blocks.hpp"
#include "core/io/images/tiff_entries.hpp"

namespace voxloupe::io {
namespace {

constexpr double kBestRatio = 40000;  // Zstandard, the best of the codecs, reaches about 32,000

/// An open file whose messages are kept from the terminal.
class Tiff {
 public:
  Tiff(const Path& path, const char* mode) : size_(File(path).size()) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_first, &error_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_damage, &damage_);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), tmsize_t(std::max<std::uint64_t>(64 << 20, 64 * size_)));
    handle_.reset(TIFFOpenExt(path.c_str(), mode, options.get()));
    check(handle_ != nullptr);
  }
  Tiff(const Tiff&) = delete;

  TIFF* get() const { return handle_.get(); }
  std::uint64_t size() const { return size_; }

  void check(bool succeeded) const {
    if (succeeded && damage_.empty()) return;
    fail("the TIFF data are damaged or cut short: {}", quote(damage_.empty() ? error_ : damage_));
  }

  template <class T>
  T field(ttag_t tag, T fallback = {}) const {
    TIFFGetField(get(), tag, &fallback);
    return fallback;
  }

 private:
  static int keep_first(TIFF* /*tiff*/, void* kept, const char* /*module*/, const char* format, va_list arguments) {
    std::array<char, 200> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    if (auto& first = *static_cast<std::string*>(kept); first.empty()) first = text.data();
    return 1;
  }

  // libjpeg only warns of corrupt data, and goes on with made-up pixels.
  static int keep_damage(TIFF* tiff, void* kept, const char* module, const char* format, va_list arguments) {
    return module != nullptr && std::string_view(module) == "JPEGLib"
               ? keep_first(tiff, kept, module, format, arguments)
               : 1;
  }

  std::uint64_t size_;
  std::string error_;
  std::string damage_;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> handle_{nullptr, TIFFClose};
};

ScalarType scalar_of(int format, std::size_t bits) {
  const bool real = format == SAMPLEFORMAT_IEEEFP || format == SAMPLEFORMAT_COMPLEXIEEEFP;
  const char kind = real ? 'f' : format == SAMPLEFORMAT_INT || format == SAMPLEFORMAT_COMPLEXINT ? 'i' : 'u';
  const std::size_t held = kind == 'u' && bits > 0 && bits < 16 ? (bits + 7) / 8 * 8 : bits;
  const auto type = from_name<ScalarType>(fmt::format("{}{}", kind, held));
  if (!type) fail("TIFF samples of type {}{} are not supported", kind, bits);
  return *type;
}

Blocks blocks_of(const Tiff& tiff) {
  const int format = tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
  const int photometric = tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  const int compression = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
  if (TIFFIsCODECConfigured(compression) == 0) fail("TIFF compression {} is not supported", compression);
  if (photometric == PHOTOMETRIC_YCBCR) {
    if (compression != COMPRESSION_JPEG) fail("YCbCr colour is supported only in JPEG-compressed TIFF");
    TIFFSetField(tiff.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  }
  const std::size_t parts = format == SAMPLEFORMAT_COMPLEXINT || format == SAMPLEFORMAT_COMPLEXIEEEFP ? 2 : 1;
  const std::size_t bits = tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1) / parts;
  const std::size_t samples = tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
  PlaneShape shape{tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH), tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                   std::int64_t(samples * parts), scalar_of(format, bits)};
  shape.depth = std::max(tiff.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH), 1U);
  shape.stacked({}).check_size();
  std::uint16_t extras = 0;
  const std::uint16_t* extra = nullptr;
  TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &extras, &extra);
  shape.grey_alpha = shape.channels == 2 && extras == 1 && *extra != EXTRASAMPLE_UNSPECIFIED;
  if (parts == 2 && samples == 1) shape.kind = ChannelKind::Complex;
  if ((photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_YCBCR) && (samples == 3 || samples == 4)) {
    shape.kind = ChannelKind::Color;
  }

  const std::size_t planes = tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? samples : 1;
  const bool tiled = TIFFIsTiled(tiff.get()) != 0;
  const std::size_t width = tiled ? tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : shape.width;
  const std::size_t height = tiled ? tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH)
                                   : std::min<std::size_t>(tiff.field(TIFFTAG_ROWSPERSTRIP, UINT32_MAX), shape.height);
  const std::size_t depth = tiled && shape.depth > 1 ? tiff.field<std::uint32_t>(TIFFTAG_TILEDEPTH, 1) : 1;
  PlaneShape{std::int64_t(width), std::int64_t(height), shape.channels, shape.type}
      .stacked({{'z', std::int64_t(depth)}})
      .check_size();
  return {shape, bits, shape.channels / planes, planes, width, height, depth, tiled};
}

/// Where the present directory's blocks lie. Of a page with depth, libtiff knows only the first slice.
class BlockPlaces {
 public:
  BlockPlaces(const Tiff& tiff, const Path& path, const Blocks& blocks) : tiff_(tiff) {
    if (blocks.shape.depth == 1) return;
    const TiffEntries entries(path, TIFFCurrentDirOffset(tiff.get()));
    offsets_ = entries.whole_numbers(blocks.tiled ? TIFFTAG_TILEOFFSETS : TIFFTAG_STRIPOFFSETS);
    lengths_ = entries.whole_numbers(blocks.tiled ? TIFFTAG_TILEBYTECOUNTS : TIFFTAG_STRIPBYTECOUNTS);
    if (const std::size_t listed = std::min(offsets_.size(), lengths_.size()); listed < blocks.count()) {
      fail("a page with a depth of {} needs {} strips or tiles, and has {}", blocks.shape.depth, blocks.count(),
           listed);
    }
  }

  std::uint64_t offset(std::size_t block) const {
    return offsets_.empty() ? TIFFGetStrileOffset(tiff_.get(), block) : offsets_[block];
  }
  std::uint64_t length(std::size_t block) const {
    return lengths_.empty() ? TIFFGetStrileByteCount(tiff_.get(), block) : lengths_[block];
  }

 private:
  const Tiff& tiff_;
  std::vector<std::uint64_t> offsets_;
  std::vector<std::uint64_t> lengths_;
};

PlaneShape upright_shape(PlaneShape stored, int orientation) {
  if (is_transposed(orientation)) std::swap(stored.width, stored.height);
  return stored;
}

TiffPage scan_page(const Tiff& tiff, const Path& path) {
  TiffPage page{path, TIFFCurrentDirOffset(tiff.get())};
  page.thumbnail = (tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
  const Blocks blocks = blocks_of(tiff);
  const BlockPlaces places(tiff, path, blocks);
  page.orientation = tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
  page.shape = upright_shape(blocks.shape, page.orientation);
  page.big_endian = TIFFIsBigEndian(tiff.get()) != 0;
  const bool plain = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE) == COMPRESSION_NONE;
  bool in_one_piece =
      plain && blocks.are_whole_rows() && tiff.field<std::uint16_t>(TIFFTAG_FILLORDER) != FILLORDER_LSB2MSB;
  const std::uint64_t first = places.offset(0);
  for (std::size_t block = 0; block < blocks.count(); ++block) {
    const std::uint64_t offset = places.offset(block);
    const std::uint64_t stored = plain ? blocks.bytes(block) : places.length(block);
    if (offset == 0 || offset > tiff.size() || stored > tiff.size() - offset ||
        double(blocks.bytes(block)) > kBestRatio * double(stored)) {
      fail("the file is cut short: it does not hold all the pixels of a page of {}", blocks.shape.describe());
    }
    in_one_piece = in_one_piece && offset == first + blocks.first_row(block) * blocks.row_bytes();
  }
  if (in_one_piece) page.stored_at = first;
  return page;
}

// Some writers keep bytes in the 16 bits of each colour.
Palette palette_of(const Tiff& tiff) {
  const std::size_t bits = tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
  const std::uint16_t* red = nullptr;
  const std::uint16_t* green = nullptr;
  const std::uint16_t* blue = nullptr;
  if (bits > 16 || TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, &red, &green, &blue) == 0) return {};
  Palette palette(std::size_t{1} << bits);
  int shift = 0;
  for (std::size_t i = 0; i < palette.size(); ++i) shift = (red[i] | green[i] | blue[i]) > 255 ? 8 : shift;
  for (std::size_t i = 0; i < palette.size(); ++i) palette[i] = {red[i] >> shift, green[i] >> shift, blue[i] >> shift};
  return palette;
}

void decode_blocks(const TiffPage& page, std::byte* out) {
  const Tiff tiff(page.file, "rmch");  // h: without reading the first directory
  tiff.check(TIFFSetSubDirectory(tiff.get(), page.directory) != 0);
  const Blocks blocks = blocks_of(tiff);
  if (upright_shape(blocks.shape, page.orientation) != page.shape) fail("the file changed while it was being read");
  const BlockPlaces places(tiff, page.file, blocks);
  const auto buffer = std::make_unique_for_overwrite<std::byte[]>(blocks.are_whole_rows() ? 0 : blocks.bytes(0));
  for (std::size_t block = 0; block < blocks.count(); ++block) {
    std::byte* into = blocks.are_whole_rows() ? out + blocks.first_row(block) * blocks.row_bytes() : buffer.get();
    const auto bytes = tmsize_t(blocks.bytes(block));
    if (blocks.shape.depth == 1) {
      tiff.check((blocks.tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff.get(), block, into, bytes) == bytes);
    } else {
      std::vector<std::byte> stored(std::min(places.length(block), tiff.size()));
      File(page.file).read(places.offset(block), stored);
      const std::size_t in_first_slice = block % (blocks.across() * blocks.down());
      tiff.check(!stored.empty() && TIFFReadFromUserBuffer(tiff.get(), in_first_slice, stored.data(),
                                                           std::ssize(stored), into, bytes) != 0);
    }
    if (!blocks.are_whole_rows()) place_block(blocks, block, into, out);
  }
}

}  // namespace

TiffFile scan_tiff(const Path& path, const Progress& progress) {
  const Tiff tiff(path, "rmc");  // not mapped, and with strips as they are stored
  const int photometric = tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  const int unit = tiff.field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT);
  TiffFile file{.description = tiff.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, ""),
                .resolution = {tiff.field<float>(TIFFTAG_XRESOLUTION), tiff.field<float>(TIFFTAG_YRESOLUTION)},
                .resolution_unit = unit == RESUNIT_CENTIMETER ? "cm"
                                   : unit == RESUNIT_INCH     ? "in"
                                                              : "",
                .white_is_zero = photometric == PHOTOMETRIC_MINISWHITE,
                .planar = tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE,
                .from_metamorph = TIFFFindField(tiff.get(), kMetaMorphPlanesTag, TIFF_ANY) != nullptr,
                .palette = photometric == PHOTOMETRIC_PALETTE ? palette_of(tiff) : Palette()};
  for (;;) {
    file.pages.push_back(scan_page(tiff, path));
    progress.report(0);
    if (TIFFLastDirectory(tiff.get()) != 0) return file;
    tiff.check(TIFFReadDirectory(tiff.get()) != 0);
  }
}

void decode_tiff_page(const TiffPage& page, std::byte* out) {
  if (page.directory != 0) {
    decode_blocks(page, out);
  } else {
    const std::span<std::byte> pixels(out, page.shape.bytes());
    File(page.file).read(*page.stored_at, pixels);
    if (page.big_endian) swap_bytes(pixels, size_of(page.shape.type));
  }
  turn_upright(page.orientation, page.shape, out);
}

}  // namespace voxloupe::io
