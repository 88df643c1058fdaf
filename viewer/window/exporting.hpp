#pragma once

#include "core/engine/engine.hpp"
#include "core/support/progress.hpp"
#include "viewer/state/sheet.hpp"

namespace voxloupe {

/// Draws each sheet and writes it as a PNG file. Those that were finished before a stop stay.
void export_sheets(Engine& engine, std::span<const Sheet> sheets, const Progress& progress);

}  // namespace voxloupe
