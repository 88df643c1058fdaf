#pragma once

#include "viewer/state/workspace.hpp"

namespace voxloupe {

// A mosaic is a grid of slices that are parallel to a pane's, over a legend. Each shows what the pane does, without the
// empty margin. All of these need a view with a plane.

/// The part of a pane's picture that the volume's box reaches into, in its pixels.
struct FilledPart {
  glm::dvec2 center, size;
};
FilledPart filled_part(const View& view, PaneId pane, glm::dvec2 picture);

/// The size at which a mosaic's type has scale 1, and its tiles leave no room over.
glm::ivec2 mosaic_shape(const View& view, const ExportChoice& choice);

struct Mosaic {
  struct Tile {
    glm::ivec2 origin;
    SlicePlane plane;  // in the world
    std::string caption;
  };

  std::vector<Tile> tiles;  // row by row
  glm::ivec2 tile_size;
  int caption_height;  // of the strip under each tile; this and the legend's are 0 where nothing would be in them
  int legend_top;
  int legend_height;
};

/// Fits a mosaic into the chosen size, with type of `scale`. Throws Error where there is no room for it.
Mosaic lay_out_mosaic(const View& view, const ExportChoice& choice, double scale);

/// Such as "z = 24 mm" for a scan's world plane, or "z = 45" in voxels where the volume has no orientation.
std::string tile_caption(const Volume& volume, const SlicePlane& plane);

}  // namespace voxloupe
