#pragma once

#include "viewer/state/box_geometry.hpp"
#include "viewer/state/linked_planes.hpp"
#include "viewer/state/strokes.hpp"
#include "viewer/ui/panes/canvas.hpp"

namespace voxloupe {

// What is drawn on the pictures. Planes are in the world, with deltas of one of the canvas's pixels.

/// A title in the top left corner, and dimmer words after it.
void draw_caption(const Canvas& canvas, const std::string& title, const std::string& detail);

/// The letters at the picture's sides, and the name of their convention.
void draw_orientation(const Canvas& canvas, const Volume& volume, const SlicePlane& plane);

/// In the bottom left corner. `suffix` follows its length.
void draw_scale_bar(const Canvas& canvas, const Volume& volume, const SlicePlane& plane, const char* suffix = "");

/// A layer's colours in an area, with its window's limits and its threshold above them.
void draw_color_bar(const Canvas& canvas, const Rect& area, const Layer& layer);

/// One bar for each visible layer that has a colour map, with its window's limits, in the bottom right corner.
void draw_color_bars(const Canvas& canvas, const Scene& scene);

/// Fills an area, in the canvas's pixels, with a layer's window from left to right over `span`, which may pass its
/// ends.
void draw_color_ramp(const Canvas& canvas, const Rect& area, const Layer& layer, ValueRange span = {});

/// Four arms, which are open where they meet and stop short of the letters.
struct CrosshairLines {
  struct Arm {
    glm::dvec2 direction;
    double from, to;  // in pixels from the middle; nothing is drawn unless from < to
    ImU32 color;      // of the world axis that it runs most nearly along
  };

  glm::dvec2 middle;
  std::array<Arm, 4> arms;
};

/// Among linked slices, they run where the other two cut this one.
CrosshairLines crosshair_lines(const Canvas& canvas, const View& view, const Arrangement& arrangement, PaneId id);
void draw_crosshair(const Canvas& canvas, const CrosshairLines& lines);

/// Where the plane cuts the view's spheres and boxes. draw_measurements draws these too.
void draw_regions(const Canvas& canvas, const View& view, const SlicePlane& plane);

/// A measurement shows on a slice that holds one of its points, and is dimmed unless that holds them all.
void draw_measurement(const Canvas& canvas, const View& view, const SlicePlane& plane, const Measurement& measurement);
void draw_measurements(const Canvas& canvas, const View& view, const SlicePlane& plane);
/// The indices of those that it draws. Of very many in one picture, only the last are drawn, and fewer get a number.
std::vector<std::size_t> drawn_measurements(const Canvas& canvas, const View& view, const SlicePlane& plane);

// In 3D, lines are strokes, which pass behind what is solid. The canvas gives their picture's size and scale.

/// The box, and the crop inside it.
void add_box(Strokes& strokes, const Canvas& canvas, const View& view);
void add_plane_outline(Strokes& strokes, const Canvas& canvas, const View& view, bool lit = false);
void add_measurements(Strokes& strokes, const Canvas& canvas, const View& view);
/// What nothing hides of the measurements: their numbers, and a faint trace that shows what each number belongs to.
void label_measurements_in_3d(const Canvas& canvas, const View& view);

/// The same two for the spheres and boxes. The two above do these too.
void add_regions(Strokes& strokes, const Canvas& canvas, const View& view);
void label_regions_in_3d(const Canvas& canvas, const View& view);

/// The world's axes as the camera sees them, in the bottom right corner.
void draw_axes(const Canvas& canvas, const View& view);

}  // namespace voxloupe
