#pragma once

#include "viewer/state/box_geometry.hpp"
#include "viewer/ui/panes/canvas.hpp"

namespace voxloupe {

// What is drawn on the pictures. Planes are in the world, with deltas of one of the canvas's pixels.

/// A title in the top left corner, and dimmer words after it.
void draw_caption(const Canvas& canvas, const std::string& title, const std::string& detail);

/// The letters at the picture's sides, the name of their convention, and the scale bar.
void draw_slice_annotations(const Canvas& canvas, const Volume& volume, const SlicePlane& plane);

/// How far from the picture's sides the crosshair's lines end, at scale 1. The letters are outside that.
constexpr double kCrosshairInset = 40;

/// Two lines, each in the colour of the axis that it runs along, and open where they cross.
void draw_crosshair(const Canvas& canvas, const SlicePlane& plane, glm::dvec3 crosshair);

/// Edges behind the volume go beneath its picture, and those in front go over it.
void draw_edges(const Canvas& canvas, const std::vector<Edge>& edges, bool in_front, ImU32 color, double width);

/// The world's axes as the camera sees them, in the bottom right corner.
void draw_axes(const Canvas& canvas, const View& view);

}  // namespace voxloupe
