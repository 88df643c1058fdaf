#include "core/io/dicom/tiles.hpp"

#include <cmath>

namespace voxloupe::io::dicom {
namespace {

// Empty where the count is missing or does not fit the image.
std::vector<Image> tiles_of(const Image& whole, double count, bool square) {
  constexpr double kMostTiles = 4096;
  if (!(count >= 1 && count <= kMostTiles)) return {};
  const int across = int(std::ceil(std::sqrt(count)));
  const int down = square ? across : int(std::ceil(count / across));
  if (whole.shape.width % across != 0 || whole.shape.height % down != 0) return {};
  std::vector<Image> tiles(std::size_t(count), whole);
  for (int i = 0; Image & tile : tiles) {
    tile.shape.width /= across;
    tile.shape.height /= down;
    tile.corner = {i % across * tile.shape.width, i / across * tile.shape.height};
    tile.slice = i++;
  }
  return tiles;
}

// The position is that of the whole mosaic's corner, as if its centre lay on the first slice's.
std::vector<Image> cut_mosaic(const Image& whole) {
  std::vector<Image> tiles = tiles_of(whole, whole.attributes.number("NumberOfImagesInMosaic").value_or(0), true);
  if (tiles.empty() || !whole.position) return tiles;
  const double spacing = whole.slice_spacing > 0 ? whole.slice_spacing : whole.thickness;
  if (spacing == 0) return {};
  const std::vector<double> stated = whole.attributes.numbers("SliceNormalVector");
  const double side = stated.size() == 3 ? glm::dot(whole.normal(), {stated[0], stated[1], stated[2]}) : 0;
  if (!(std::abs(side) > 0.5)) {
    tiles[0].warnings.emplace_back("The mosaic has no SliceNormalVector, so its slices may run the other way.");
  }
  const glm::dvec2 margin =
      0.5 * whole.pixel_spacing *
      glm::dvec2(whole.shape.width - tiles[0].shape.width, whole.shape.height - tiles[0].shape.height);
  const glm::dvec3 step = whole.normal() * (side < -0.5 ? -spacing : spacing);
  for (Image& tile : tiles) {
    *tile.position += margin.x * whole.along_row + margin.y * whole.along_column + double(tile.slice) * step;
  }
  return tiles;
}

std::vector<Image> cut_grid(const Image& whole, const std::vector<Attributes>& slices) {
  const double count = whole.attributes.number("NumberOfSlicesInGrid").value_or(double(slices.size()));
  if (count != double(slices.size())) return {};
  std::vector<Image> tiles = tiles_of(whole, count, false);
  for (Image& tile : tiles) {
    if (!slices[tile.slice].has("ImagePositionPatient")) return {};
    tile.attributes = whole.attributes.with(slices[tile.slice]);
    read_plane(tile, tile.attributes);
  }
  return tiles;
}

}  // namespace

std::vector<Image> cut_into_tiles(const Image& whole) {
  const std::vector<Attributes> slices = whole.attributes.items("GridSliceSequence");
  const bool grid = slices.size() > 1 || whole.attributes.lists("ImageType", "vframe");
  if (!grid && !whole.attributes.lists("ImageType", "mosaic")) return {whole};
  std::vector<Image> tiles = grid ? cut_grid(whole, slices) : cut_mosaic(whole);
  if (tiles.empty()) {
    tiles.emplace_back(whole).warnings.emplace_back(
        "Each image is a mosaic of slices, but its header does not count or place them, so it is shown as stored.");
  }
  return tiles;
}

}  // namespace voxloupe::io::dicom
