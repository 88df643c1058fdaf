#pragma once

#include "viewer/ui/panes/pane.hpp"

namespace voxloupe {

/// Says which level a picture shows and what is still loading, and marks what could not be read. Unlike the
/// annotations, this cannot be turned off, since it warns that the picture is incomplete.
void draw_streaming_overlay(const Pane& pane, const PictureRequest& request, const PictureNote& note);

}  // namespace voxloupe
