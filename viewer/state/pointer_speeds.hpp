#pragma once

// How the pointer acts on a pane, in the window and in a notebook alike. Pixels are those at a scale of 1.

namespace voxloupe {

constexpr double kDegreesPerPixel = 0.4;  // of orbiting, and of turning the light
constexpr double kDollyPerNotch = 1.15;   // in 3D
constexpr double kZoomPerNotch = 1.25;    // in a slice
constexpr double kPlaneHandleReach = 15;
constexpr double kContrastPixels = 300;  // the unit of a drag, for dragged_window

}  // namespace voxloupe
