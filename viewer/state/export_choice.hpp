#pragma once

#include <set>

#include "core/scene/requests.hpp"
#include "viewer/state/pane_id.hpp"

namespace voxloupe {

constexpr int kLargestPictureSide = 16384;
constexpr int kMostMosaicSide = 16;
constexpr int kMostFrames = 100000;
constexpr ValueRange kFrameRates{0.1, 240};
constexpr ValueRange kTextScales{0.25, 8};

/// One pane, all panes of the layout, or a grid of parallel slices.
enum class Subject { Pane, Layout, Mosaic };
constexpr auto names_of(Subject) { return std::array{"pane", "layout", "mosaic"}; }

/// Orientation is the letters of a slice and the axes of 3D. Crosshair is, in 3D, the plane's outline.
enum class Annotation { ScaleBar, Names, ColorBar, Orientation, Box, Measurements, Crosshair };
constexpr auto names_of(Annotation) {
  return std::array{"scale-bar", "names", "color-bar", "orientation", "box", "measurements", "crosshair"};
}

enum class Motion { Still, Turntable, Sweep, Playback, Keyframes };
constexpr auto names_of(Motion) { return std::array{"still", "turntable", "sweep", "playback", "keyframes"}; }

/// What the user asks to have exported.
struct ExportChoice {
  Subject subject = Subject::Pane;
  PaneId pane = PaneId::Slice;  // of a mosaic or a layout, the slice that is repeated or swept
  glm::ivec2 size{0};
  bool keeps_shape = false;             // in the window's dialog, one side follows the other
  std::optional<glm::vec4> background;  // in place of the view's; 0 is clear
  bool dark_on_light = false;           // slices and MIPs are drawn as_ink
  std::set<Annotation> annotations;
  double line_width = 0;  // in pixels, which the type grows with too; with 0 it follows from the size
  double text_scale = 1;
  glm::ivec2 grid{4, 3};            // a mosaic's columns and rows
  std::optional<glm::dvec2> range;  // of a mosaic or a sweep, from 0 at the volume's first slice to 1 at its last
  Motion motion = Motion::Still;
  int frames = 0;  // these two are 0 for what suits the motion
  double frames_per_second = 0;

  bool draws(Annotation annotation) const { return annotations.contains(annotation); }
  void set_drawn(Annotation annotation, bool drawn) {
    annotations.erase(annotation);
    if (drawn) annotations.insert(annotation);
  }
  glm::dvec2 slice_range() const {
    return range.value_or(subject == Subject::Mosaic ? glm::dvec2(0.15, 0.85) : glm::dvec2(0, 1));
  }
  bool operator==(const ExportChoice&) const = default;
};

/// Those of a figure where the user has named none. Names tell several layers apart.
inline std::set<Annotation> usual_annotations(const Scene& scene) {
  using enum Annotation;
  std::set<Annotation> usual{ScaleBar, ColorBar, Orientation, Measurements};
  if (std::ranges::count(scene.layers, true, &Layer::visible) > 1) usual.insert(Names);
  return usual;
}

}  // namespace voxloupe
