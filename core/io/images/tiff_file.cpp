#include "core/io/images/tiff_file.hpp"

#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>

#include "core/io/bytes/text.hpp"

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

/// How the present directory's pixels are cut into strips or tiles.
struct Blocks {
  PlaneShape shape;
  std::size_t bits;     // of a sample
  std::size_t samples;  // of a pixel in one block
  std::size_t planes;   // more than 1 where each sample has blocks of its own
  std::size_t width;
  std::size_t height;
  bool tiled;

  std::size_t row_bytes() const { return (width * samples * bits + 7) / 8; }
  std::size_t across() const { return (shape.width - 1) / width + 1; }
  std::size_t down() const { return (shape.height - 1) / height + 1; }
  std::size_t count() const { return across() * down() * planes; }
  std::size_t top(std::size_t block) const { return block / across() % down() * height; }
  std::size_t rows(std::size_t block) const { return std::min(height, shape.height - top(block)); }
  std::size_t bytes(std::size_t block) const { return row_bytes() * (tiled ? height : rows(block)); }
  bool packed() const { return bits != 8 * size_of(shape.type); }
  bool are_whole_rows() const { return !tiled && planes == 1 && !packed(); }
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
  if (tiff.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH) > 1) fail("TIFF pages with a depth of their own are not supported");
  if (photometric == PHOTOMETRIC_YCBCR) {
    if (compression != COMPRESSION_JPEG) fail("YCbCr colour is supported only in JPEG-compressed TIFF");
    TIFFSetField(tiff.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  }
  const std::size_t parts = format == SAMPLEFORMAT_COMPLEXINT || format == SAMPLEFORMAT_COMPLEXIEEEFP ? 2 : 1;
  const std::size_t bits = tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1) / parts;
  const std::size_t samples = tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
  PlaneShape shape{tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH), tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                   std::int64_t(samples * parts), scalar_of(format, bits)};
  shape.stacked({}).bytes();
  if (parts == 2 && samples == 1) shape.kind = ChannelKind::Complex;
  if ((photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_YCBCR) && (samples == 3 || samples == 4)) {
    shape.kind = ChannelKind::Color;
  }

  const std::size_t planes = tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? samples : 1;
  const bool tiled = TIFFIsTiled(tiff.get()) != 0;
  const std::size_t width = tiled ? tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : shape.width;
  const std::size_t height = tiled ? tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH)
                                   : std::min<std::size_t>(tiff.field(TIFFTAG_ROWSPERSTRIP, UINT32_MAX), shape.height);
  PlaneShape{std::int64_t(width), std::int64_t(height), shape.channels, shape.type}.stacked({}).bytes();
  return {shape, bits, shape.channels / planes, planes, width, height, tiled};
}

TiffPage scan_page(const Tiff& tiff, const Path& path) {
  TiffPage page{path, TIFFCurrentDirOffset(tiff.get())};
  page.thumbnail = (tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
  const Blocks blocks = blocks_of(tiff);
  page.shape = blocks.shape;
  page.big_endian = TIFFIsBigEndian(tiff.get()) != 0;
  const bool plain = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE) == COMPRESSION_NONE;
  bool in_one_piece =
      plain && blocks.are_whole_rows() && tiff.field<std::uint16_t>(TIFFTAG_FILLORDER) != FILLORDER_LSB2MSB;
  const std::uint64_t first = TIFFGetStrileOffset(tiff.get(), 0);
  for (std::size_t block = 0; block < blocks.count(); ++block) {
    const std::uint64_t offset = TIFFGetStrileOffset(tiff.get(), block);
    const std::uint64_t stored = plain ? blocks.bytes(block) : TIFFGetStrileByteCount(tiff.get(), block);
    if (offset == 0 || offset > tiff.size() || stored > tiff.size() - offset ||
        double(blocks.bytes(block)) > kBestRatio * double(stored)) {
      fail("the file is cut short: it does not hold all the pixels of a page of {}", blocks.shape.describe());
    }
    in_one_piece = in_one_piece && offset == first + block * blocks.bytes(0);
  }
  if (in_one_piece) page.stored_at = first;
  return page;
}

// Samples of 1 to 15 bits follow one another, highest bit first.
std::uint16_t packed_sample(const std::byte* row, std::size_t index, std::size_t bits) {
  std::uint16_t value = 0;
  for (std::size_t bit = index * bits; bit < (index + 1) * bits; ++bit) {
    value = value << 1 | (std::to_integer<int>(row[bit / 8]) >> (7 - bit % 8) & 1);
  }
  return value;
}

void place_block(const Blocks& blocks, std::size_t block, const std::byte* from, std::byte* page) {
  const std::size_t scalar = size_of(blocks.shape.type);
  const std::size_t pixel = scalar * blocks.shape.channels;
  const std::size_t left = block % blocks.across() * blocks.width;
  const std::size_t columns = std::min(blocks.width, blocks.shape.width - left);
  const std::size_t part = blocks.samples * scalar;
  for (std::size_t y = 0; y < blocks.rows(block); ++y, from += blocks.row_bytes()) {
    std::byte* to = page + ((blocks.top(block) + y) * blocks.shape.width + left) * pixel +
                    block / (blocks.across() * blocks.down()) * part;
    if (blocks.packed()) {
      for (std::size_t i = 0; i < columns * blocks.samples; ++i) {
        const std::uint16_t value = packed_sample(from, i, blocks.bits);
        std::memcpy(to + i / blocks.samples * pixel + i % blocks.samples * scalar, &value, scalar);
      }
    } else if (blocks.planes == 1) {
      std::memcpy(to, from, columns * pixel);
    } else {
      for (std::size_t x = 0; x < columns; ++x) std::memcpy(to + x * pixel, from + x * part, part);
    }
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
                .has_palette = photometric == PHOTOMETRIC_PALETTE};
  for (;;) {
    file.pages.push_back(scan_page(tiff, path));
    progress.report(0);
    if (TIFFLastDirectory(tiff.get()) != 0) return file;
    tiff.check(TIFFReadDirectory(tiff.get()) != 0);
  }
}

void decode_tiff_page(const TiffPage& page, std::byte* out) {
  const Tiff tiff(page.file, "rmch");  // h: without reading the first directory
  tiff.check(TIFFSetSubDirectory(tiff.get(), page.directory) != 0);
  const Blocks blocks = blocks_of(tiff);
  if (blocks.shape != page.shape) fail("the file changed while it was being read");
  const auto buffer = std::make_unique_for_overwrite<std::byte[]>(blocks.are_whole_rows() ? 0 : blocks.bytes(0));
  for (std::size_t block = 0; block < blocks.count(); ++block) {
    std::byte* into = blocks.are_whole_rows() ? out + block * blocks.bytes(0) : buffer.get();
    const auto bytes = tmsize_t(blocks.bytes(block));
    tiff.check((blocks.tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff.get(), block, into, bytes) == bytes);
    if (!blocks.are_whole_rows()) place_block(blocks, block, into, out);
  }
}

}  // namespace voxloupe::io
