#include <png.h>

#include <algorithm>
#include <cstring>

#include "core/io/write/writers.hpp"

namespace voxloupe::io {
namespace {

/// Light that only adds is brighter than its alpha, which a PNG cannot hold, so alpha rises to it.
void unpremultiply(std::uint8_t* rgba) {
  const int alpha = rgba[3] = *std::max_element(rgba, rgba + 4);
  for (int c = 0; c < 3 && alpha > 0; ++c) rgba[c] = std::uint8_t((rgba[c] * 255 + alpha / 2) / alpha);
}

}  // namespace

void write_png(const Sink& sink, glm::ivec2 size, std::span<const std::uint32_t> rgba, bool transparent) {
  if (rgba.size() != std::size_t(size.x) * size.y) fail("{} pixels do not fill {} x {}", rgba.size(), size.x, size.y);
  std::vector<std::uint8_t> levels(rgba.size() * (transparent ? 4 : 3));
  for (std::size_t i = 0; i < rgba.size(); ++i) {
    if (transparent) {
      std::memcpy(&levels[4 * i], &rgba[i], 4);
      unpremultiply(&levels[4 * i]);
    } else {
      std::memcpy(&levels[3 * i], &rgba[i], 3);
    }
  }
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = png_uint_32(size.x),
                  .height = png_uint_32(size.y),
                  .format = transparent ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB,
                  .flags = PNG_IMAGE_FLAG_FAST};
  png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(image);
  const auto encoded = std::make_unique_for_overwrite<std::byte[]>(length);
  if (png_image_write_to_memory(&image, encoded.get(), &length, 0, levels.data(), 0, nullptr) == 0) {
    fail("the picture cannot be encoded: {}", +image.message);
  }
  sink({encoded.get(), length});
}

}  // namespace voxloupe::io
