// Where the pixels of a TIFF page's strips or tiles belong.
#pragma once

#include <algorithm>

#include "core/io/images/planes.hpp"

namespace voxloupe::io {

/// How a page is cut into strips or tiles. They run across, then down, then into its depth, and then over its samples.
struct Blocks {
  PlaneShape shape;     // as it is stored
  std::size_t bits;     // of a sample
  std::size_t samples;  // of a pixel in one block
  std::size_t planes;   // more than 1 where each sample has blocks of its own
  std::size_t width;
  std::size_t height;
  std::size_t depth;
  bool tiled;

  std::size_t row_bytes() const { return (width * samples * bits + 7) / 8; }
  std::size_t across() const { return (shape.width - 1) / width + 1; }
  std::size_t down() const { return (shape.height - 1) / height + 1; }
  std::size_t deep() const { return (shape.depth - 1) / depth + 1; }
  std::size_t count() const { return across() * down() * deep() * planes; }
  std::size_t top(std::size_t block) const { return block / across() % down() * height; }
  std::size_t front(std::size_t block) const { return block / (across() * down()) % deep() * depth; }
  std::size_t plane(std::size_t block) const { return block / (across() * down() * deep()); }
  std::size_t first_row(std::size_t block) const { return front(block) * shape.height + top(block); }
  std::size_t rows(std::size_t block) const { return std::min(height, shape.height - top(block)); }
  std::size_t bytes(std::size_t block) const { return row_bytes() * (tiled ? height * depth : rows(block)); }
  bool packed() const { return bits != 8 * size_of(shape.type); }
  bool are_whole_rows() const { return !tiled && planes == 1 && !packed(); }
};

void place_block(const Blocks& blocks, std::size_t block, const std::byte* from, std::byte* page);

/// Whether the rows are stored as columns, by the value of the Orientation tag.
constexpr bool is_transposed(int orientation) { return orientation > 4; }
/// Turns a page's stored pixels in place into a picture of `shape`, whose row 0 is the top and column 0 the left.
void turn_upright(int orientation, const PlaneShape& shape, std::byte* page);

}  // namespace voxloupe::io
