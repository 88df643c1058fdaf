#pragma once

#include "core/scene/requests.hpp"

namespace voxloupe {

/// What the user is looking at. Input edits it, the command line parses into it, and the panes derive requests from it.
struct View {
  Scene scene;
  SlicePlane plane;
  Slab slab;
  Camera camera;
  RenderStyle style;

  bool operator==(const View&) const = default;
};

}  // namespace voxloupe
