#pragma once

#include "viewer/ui/ui.hpp"

namespace voxloupe {

/// A small copy of one frame of an export, which the export's own code draws in the background.
class ExportPreview {
 public:
  /// Call it in every frame, with what compose_export would be given. The frame is `share` of the way through a motion.
  void draw(Ui& ui, const Workspace& workspace, const ExportChoice& choice, double share, const Rect& area);

 private:
  void start(Ui& ui, Workspace workspace, ExportChoice choice, double share, glm::dvec2 room);

  std::optional<std::tuple<ExportChoice, double, glm::dvec2>> asked_;
  View asked_of_;
  Task<Volume> task_;
  std::optional<Volume> picture_;  // of red, green and blue
  std::string problem_;
};

}  // namespace voxloupe
