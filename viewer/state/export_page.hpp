#pragma once

#include <filesystem>
#include <functional>

#include "viewer/state/drawing.hpp"
#include "viewer/state/pictures.hpp"
#include "viewer/state/strokes.hpp"
#include "viewer/state/workspace.hpp"

namespace voxloupe {

/// A picture, and the columns of it that show: from `begin` up to, but not with, `end`.
struct PicturePart {
  PictureRequest request;
  int begin = 0;
  int end = 0;
  bool dark_on_light = false;
};

/// A rectangle of an exported picture, with all that goes into it in the order of painting.
struct ExportPanel {
  glm::ivec2 origin{0};
  glm::ivec2 size{1};
  std::vector<PicturePart> parts;
  Strokes strokes;
  /// The lines and type that go over the panel's pixels so far. May be empty.
  std::function<Drawing(std::span<const std::uint32_t> pixels)> annotations;
};

/// One picture, or the frames of a motion. It shares nothing that the window changes.
struct Export {
  std::vector<std::filesystem::path> files;  // one movie, or a PNG for each frame
  glm::ivec2 size{1};
  glm::vec4 background{0, 0, 0, 1};  // premultiplied
  int frames = 1;
  double frames_per_second = 30;
  /// Those of a frame, which do not overlap. It and their `annotations` must all be called on one thread.
  std::function<std::vector<ExportPanel>(int frame)> panels;
};

/// The type of compose_export, in viewer/ui/figure.hpp, for the parts that lie below it.
using ComposeExport = Export (*)(Workspace, ExportChoice, std::vector<std::filesystem::path>);

/// The scale of lines and text in a picture of size `to` that shows what one of size `from` does at `scale`. They grow
/// with it, but do not shrink below scale 1.
inline double scale_for_size(double scale, glm::dvec2 from, glm::dvec2 to) {
  return std::max(scale * std::min(to.x / from.x, to.y / from.y), std::min(scale, 1.0));
}

}  // namespace voxloupe
