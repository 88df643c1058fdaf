#include "viewer/state/mosaic.hpp"

#include "core/support/error.hpp"
#include "viewer/state/captions.hpp"
#include "viewer/state/linked_planes.hpp"
#include "viewer/state/motion.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe {
namespace {

// In pixels at scale 1.
constexpr double kGridSide = 800;
constexpr double kLeastMosaicWidth = 480;
constexpr double kLegendHeight = 60;
constexpr double kCaptionHeight = 22;
constexpr double kLetterWidth = 7.5;  // on average, in a caption

double caption_height(const ExportChoice& choice) { return choice.draws(Annotation::Orientation) ? kCaptionHeight : 0; }

/// Where tiles are too narrow for "z = 24 mm", all have "24 mm", or else "24".
void shorten_captions(std::vector<Mosaic::Tile>& tiles, double most_letters) {
  const auto is_too_long = [&](const Mosaic::Tile& tile) { return double(tile.caption.size()) > most_letters; };
  if (std::ranges::none_of(tiles, is_too_long)) return;
  for (Mosaic::Tile& tile : tiles) {
    if (const std::size_t sign = tile.caption.find("= "); sign != std::string::npos) tile.caption.erase(0, sign + 2);
  }
  if (std::ranges::none_of(tiles, is_too_long)) return;
  for (Mosaic::Tile& tile : tiles) tile.caption.resize(std::min(tile.caption.size(), tile.caption.find(' ')));
}

double legend_height(const ExportChoice& choice) {
  using enum Annotation;
  return choice.draws(ScaleBar) || choice.draws(ColorBar) || choice.draws(Names) ? kLegendHeight : 0;
}

}  // namespace

FilledPart filled_part(const View& view, PaneId pane, glm::dvec2 picture) {
  const auto [least, greatest] = box_in_picture(view.base(), pane_plane(view, pane), picture);
  const glm::dvec2 low = glm::max(least, 0.0);
  const glm::dvec2 high = glm::min(greatest, picture);
  if (low.x >= high.x || low.y >= high.y) return {picture / 2.0, picture};
  return {(low + high) / 2.0, high - low};
}

glm::ivec2 mosaic_shape(const View& view, const ExportChoice& choice) {
  const glm::dvec2 grid = choice.grid;
  const glm::dvec2 all = filled_part(view, choice.pane, view.slice_size).size * grid;
  const glm::dvec2 fitted = glm::max(glm::round(all * kGridSide / std::max(all.x, all.y) / grid), 1.0) * grid;
  return {std::max(fitted.x, kLeastMosaicWidth), fitted.y + grid.y * caption_height(choice) + legend_height(choice)};
}

Mosaic lay_out_mosaic(const View& view, const ExportChoice& choice, double scale) {
  const auto legend = int(std::lround(legend_height(choice) * scale));
  const glm::ivec2 room = choice.size - glm::ivec2(0, legend);
  const glm::ivec2 caption(0, std::lround(caption_height(choice) * scale));
  const glm::ivec2 cell = room / choice.grid - caption;
  if (cell.x < 1 || cell.y < 1) {
    fail("{} × {} pixels leave no room for {} × {} slices", choice.size.x, choice.size.y, choice.grid.x, choice.grid.y);
  }
  const FilledPart part = filled_part(view, choice.pane, view.slice_size);
  const double shrink = std::max(part.size.x / cell.x, part.size.y / cell.y);
  Mosaic mosaic{.tile_size = glm::clamp(glm::ivec2(part.size / shrink + 1e-6), glm::ivec2(1), cell),
                .caption_height = caption.y,
                .legend_height = legend};
  const glm::ivec2 pitch = mosaic.tile_size + caption;
  const glm::ivec2 corner = (room - pitch * choice.grid) / 2;
  mosaic.legend_top = corner.y + pitch.y * choice.grid.y;
  const int count = choice.grid.x * choice.grid.y;
  for (int index = 0; index < count; ++index) {
    View moved = view;
    go_to_place(moved, choice.pane, choice.slice_range(), index, count);
    const SlicePlane plane = pane_plane(moved, choice.pane);
    mosaic.tiles.push_back({corner + pitch * glm::ivec2(index % choice.grid.x, index / choice.grid.x),
                            {plane.at(part.center, view.slice_size), plane.x_delta * shrink, plane.y_delta * shrink},
                            tile_caption(view.base(), plane)});
  }
  shorten_captions(mosaic.tiles, mosaic.tile_size.x / (kLetterWidth * scale) - 1);
  return mosaic;
}

std::string tile_caption(const Volume& volume, const SlicePlane& plane) {
  const glm::dvec3 normal = plane_normal(plane);
  const int axis = dominant_axis(normal);
  const bool is_square_to_world = volume.geometry.oriented && normal[axis] > 0.9999;
  if (!is_square_to_world && aligned_axis(volume, plane)) {
    const std::string caption = plane_caption(volume, plane);
    return caption.substr(caption.find('=') - 2);
  }
  const double unit = std::pow(10, position_decimals(volume.geometry));
  const double offset = std::round(glm::dot(normal, plane.center) * unit) / unit + 0.0;
  return fmt::format("{}{:g} {}", is_square_to_world ? fmt::format("{} = ", "xyz"[axis]) : "", offset,
                     length_unit(volume.geometry));
}

}  // namespace voxloupe
