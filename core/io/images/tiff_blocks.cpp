#include "core/io/images/tiff_blocks.hpp"

#include <cstring>

namespace voxloupe::io {
namespace {

// Samples of 1 to 15 bits follow one another, highest bit first.
std::uint16_t packed_sample(const std::byte* row, std::size_t index, std::size_t bits) {
  std::uint16_t value = 0;
  for (std::size_t bit = index * bits; bit < (index + 1) * bits; ++bit) {
    value = value << 1 | (std::to_integer<int>(row[bit / 8]) >> (7 - bit % 8) & 1);
  }
  return value;
}

void place_block_row(const Blocks& blocks, std::size_t columns, const std::byte* from, std::byte* to) {
  const std::size_t scalar = size_of(blocks.shape.type);
  const std::size_t pixel = scalar * blocks.shape.channels;
  const std::size_t part = blocks.samples * scalar;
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

}  // namespace

void place_block(const Blocks& blocks, std::size_t block, const std::byte* from, std::byte* page) {
  const PlaneShape& shape = blocks.shape;
  const std::size_t scalar = size_of(shape.type);
  const std::size_t left = block % blocks.across() * blocks.width;
  const std::size_t columns = std::min(blocks.width, shape.width - left);
  for (std::size_t z = 0; z < std::min(blocks.depth, shape.depth - blocks.front(block)); ++z) {
    for (std::size_t y = 0; y < blocks.rows(block); ++y) {
      const std::size_t pixel = (blocks.first_row(block) + z * shape.height + y) * shape.width + left;
      place_block_row(blocks, columns, from + (z * blocks.height + y) * blocks.row_bytes(),
                      page + (pixel * shape.channels + blocks.plane(block) * blocks.samples) * scalar);
    }
  }
}

void turn_upright(int orientation, const PlaneShape& shape, std::byte* page) {
  if (orientation == 1) return;
  const int corner = (orientation - 1) % 4;  // of the first pixel, clockwise from the top left
  const std::size_t pixel = size_of(shape.type) * shape.channels;
  std::vector<std::byte> stored(pixel * shape.width * shape.height);
  for (std::int64_t z = 0; z < shape.depth; ++z) {
    std::memcpy(stored.data(), page, stored.size());
    for (std::int64_t y = 0; y < shape.height; ++y) {
      const std::size_t down = corner >= 2 ? shape.height - 1 - y : y;
      for (std::int64_t x = 0; x < shape.width; ++x, page += pixel) {
        const std::size_t across = corner == 1 || corner == 2 ? shape.width - 1 - x : x;
        const std::size_t at = is_transposed(orientation) ? across * shape.height + down : down * shape.width + across;
        std::memcpy(page, &stored[at * pixel], pixel);
      }
    }
  }
}

}  // namespace voxloupe::io
