#pragma once

#include <filesystem>

#include "viewer/state/drawing.hpp"
#include "viewer/state/pictures.hpp"
#include "viewer/state/strokes.hpp"
#include "viewer/state/workspace.hpp"

namespace voxloupe {

constexpr int kLargestPictureSide = 16384;

/// What the user asks to have exported.
struct ExportChoice {
  PaneId pane = PaneId::Slice;
  glm::ivec2 size{0};      // zero until one is chosen
  bool pane_shape = true;  // one side follows the other
  bool annotations = true;
  bool crosshair = false;  // in 3D, the plane's outline
  bool turntable = false;
  int frames = 36;

  bool turns() const { return turntable && shows_volume(pane); }
};

/// A picture, and the columns of it that show: from `begin` up to, but not with, `end`.
struct PicturePart {
  PictureRequest request;
  int begin = 0;
  int end = 0;
};

/// All that goes into one exported file, in the order of painting. It shares nothing that the window changes.
struct ExportPage {
  std::filesystem::path path;
  glm::ivec2 size{1};
  glm::vec4 background{0, 0, 0, 1};
  std::vector<PicturePart> parts;
  Strokes strokes;
  Drawing above;
};

/// The scale of lines and text in a picture of size `to` that shows what one of size `from` does at `scale`. They grow
/// with it, but do not shrink below scale 1.
inline double scale_for_size(double scale, glm::dvec2 from, glm::dvec2 to) {
  return std::max(scale * std::min(to.x / from.x, to.y / from.y), std::min(scale, 1.0));
}

}  // namespace voxloupe
