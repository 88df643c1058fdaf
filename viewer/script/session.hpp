#pragma once

#include "viewer/control/controller.hpp"
#include "viewer/script/notebook_pane.hpp"
#include "viewer/script/wire.hpp"

namespace voxloupe::script {

/// What lasts from one of a script's calls to the next. It belongs to the controller's thread.
struct Session {
  Controller& controller;
  bool has_window;
  ComposeExport compose_export;
  bool quits = false;

  Json early_settings = Json::object();  // that were set with no layer, and apply once there is one
  // The numbers that the script has set. While the view has them, a picture of any size keeps them, as with flags.
  std::optional<double> given_distance;
  std::vector<glm::dvec3> given_deltas;
  bool scales_lines = has_window;  // with the picture, as in a saved view

  std::map<int, std::list<NotebookPane>> notebook_views;

  Workspace& workspace() const { return controller.workspace(); }
  View& view() const { return workspace().view; }
};

}  // namespace voxloupe::script
