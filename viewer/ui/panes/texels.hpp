#pragma once

#include "viewer/ui/panes/pane.hpp"

namespace voxloupe {

/// Over a slice that is zoomed in, or while the loupe is open: the texels' edges and then their values, as they grow
/// large enough. Also the loupe's pin. `name` is the picture's.
void draw_texels(const Pane& pane, const SliceRequest& request, const std::string& name);

}  // namespace voxloupe
