#pragma once

#include "viewer/ui/ui.hpp"

namespace voxloupe {

/// The selected layer's histogram, with the window's limits below it, and over it the opacity curve or the iso level.
void draw_histogram(Ui& ui);

}  // namespace voxloupe
