#pragma once

#include <functional>

#include "viewer/state/drawing.hpp"
#include "viewer/ui/panes/canvas.hpp"

namespace voxloupe {

/// Keeps what is drawn on a Canvas as a Drawing, with type that is made for the scale.
class Recorder {
 public:
  static constexpr double kLargestScale = 64;  // at which the type still fits in one atlas

  /// Large type takes much memory, so it has only ASCII, the signs of units, and the letters of `names`.
  Recorder(glm::ivec2 size, double scale, const std::string& names);

  Drawing record(const std::function<void(const Canvas&)>& draw) const;

 private:
  glm::ivec2 size_;
  double scale_;
  ImVector<ImWchar> ranges_;
  ImFontAtlas atlas_;
  std::shared_ptr<Coverage> letters_ = std::make_shared<Coverage>();
};

}  // namespace voxloupe
