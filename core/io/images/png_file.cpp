#include "core/io/images/png_file.hpp"

#include <png.h>

#include <csetjmp>

#include "core/io/bytes/compression.hpp"
#include "core/io/bytes/text.hpp"
#include "core/io/placement.hpp"

namespace voxloupe::io {
namespace {

class Png {
 public:
  explicit Png(const Path& path) : file_(path) {
    png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, png_const_charp) {});
    info_ = png_create_info_struct(png_);
  }
  Png(const Png&) = delete;
  ~Png() { png_destroy_read_struct(&png_, &info_, nullptr); }

  PngHeader read_header() {
    if (info_ == nullptr) throw std::bad_alloc();
    guarded([&] {
      png_set_read_fn(png_, this, on_read);
      png_read_info(png_, info_);
      png_set_packing(png_);
      png_set_swap(png_);
      passes_ = png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
    });
    const int channels = png_get_channels(png_, info_);
    const PlaneShape shape{png_get_image_width(png_, info_),
                           png_get_image_height(png_, info_),
                           channels,
                           png_get_bit_depth(png_, info_) == 16 ? ScalarType::U16 : ScalarType::U8,
                           channels >= 3 ? ChannelKind::Color : ChannelKind::Components,
                           channels == 2};
    // A byte holds at most 8 pixels.
    if (double(shape.width) * double(shape.height) > 8 * kBestDeflateRatio * (file_.most() + 1)) {
      fail("the file is cut short: it cannot hold a picture of {}", shape.describe());
    }
    png_colorp colors = nullptr;
    int count = 0;
    if (png_get_color_type(png_, info_) == PNG_COLOR_TYPE_PALETTE) png_get_PLTE(png_, info_, &colors, &count);
    Palette palette(count);
    for (int i = 0; i < count; ++i) palette[i] = {colors[i].red, colors[i].green, colors[i].blue};
    return {shape, std::move(palette)};
  }

  void read_pixels(std::size_t height, std::byte* out) {
    const std::size_t row_bytes = png_get_rowbytes(png_, info_);
    const std::span<png_byte> pixels(reinterpret_cast<png_bytep>(out), height * row_bytes);
    guarded([&] {
      for (std::size_t row = 0; row < passes_ * height; ++row)
        png_read_row(png_, &pixels[row % height * row_bytes], nullptr);
      png_read_end(png_, nullptr);
    });
  }

 private:
  // libpng leaves `work` by longjmp, so nothing in it may have a destructor.
  template <class Work>
  void guarded(const Work& work) {
    if (setjmp(png_jmpbuf(png_)) != 0) fail("the PNG data are damaged: {}", quote(error_));
    work();
  }

  static void on_error(png_structp png, png_const_charp message) {
    static_cast<Png*>(png_get_error_ptr(png))->error_ = message;
    png_longjmp(png, 1);
  }

  static void on_read(png_structp png, png_bytep out, std::size_t count) {
    if (!static_cast<Png*>(png_get_io_ptr(png))->fill({out, count})) png_error(png, "the file is cut short");
  }

  bool fill(std::span<png_byte> out) noexcept {
    try {
      return file_.read_up_to(std::as_writable_bytes(out)) == out.size();
    } catch (const Error&) {
      return false;
    }
  }

  FileStream file_;
  png_structp png_ = nullptr;
  png_infop info_ = nullptr;
  std::size_t passes_ = 1;
  std::string error_;
};

}  // namespace

PngHeader png_header(const Path& path) { return Png(path).read_header(); }

void decode_png(const Path& path, const PlaneShape& shape, std::byte* out) {
  Png png(path);
  if (png.read_header().shape != shape) fail("the file changed while it was being read");
  png.read_pixels(shape.height, out);
}

void finish_png(Reading& reading, const PngHeader& header) {
  place_on_unit_grid(reading);
  take_palette(reading, header.palette);
  if (header.shape.grey_alpha) take_grey_alpha(reading);
}

}  // namespace voxloupe::io
