#pragma once

#include "core/engine/engine.hpp"
#include "core/support/progress.hpp"
#include "viewer/state/export_page.hpp"

namespace voxloupe {

/// Draws each page and writes it as a PNG file. Those that were finished before a stop stay.
void write_pages(Engine& engine, std::span<const ExportPage> pages, const Progress& progress);

}  // namespace voxloupe
