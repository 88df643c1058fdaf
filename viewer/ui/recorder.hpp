#pragma once

#include <functional>

#include "viewer/state/drawing.hpp"
#include "viewer/ui/panes/canvas.hpp"

namespace voxloupe {

/// Keeps what is drawn on a Canvas as a Drawing, with fonts that are made for the scale. It needs no ImGui context, and
/// belongs to the thread that made it.
class Recorder {
 public:
  static constexpr double kLargestScale = 64;  // at which the fonts still fit in one atlas

  /// Large fonts take much memory, so they have only ASCII, the signs of units, and the letters of `names`.
  Recorder(double scale, const std::string& names);

  /// `beneath` is as the Canvas has it.
  Drawing record(glm::ivec2 size, const std::function<void(const Canvas&)>& draw,
                 std::span<const std::uint32_t> beneath = {}) const;

 private:
  double scale_;
  ImVector<ImWchar> ranges_;
  ImFontAtlas atlas_;
  std::shared_ptr<Coverage> letters_ = std::make_shared<Coverage>();
};

}  // namespace voxloupe
