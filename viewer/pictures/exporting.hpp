#pragma once

#include "core/engine/engine.hpp"
#include "core/scene/detail.hpp"
#include "core/support/progress.hpp"
#include "viewer/state/export_page.hpp"

namespace voxloupe {

/// Beside a window, 3D pictures are drawn in short steps, between which it can draw its own.
enum class Pacing { ShortSteps, AtOnce };

/// Draws each frame, and writes the movie or the PNG files. Of those, the ones that were finished before a stop stay.
Detail write_export(Engine& engine, const Export& what, Pacing pacing, const Progress& progress);

/// One frame as a volume of one slice, with red, green and blue. What is clear shows a light chequerboard.
Volume preview_of_export(Engine& engine, const Export& what, int frame, const Progress& progress);

}  // namespace voxloupe
