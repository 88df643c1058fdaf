#pragma once

#include "core/engine/engine.hpp"
#include "core/support/progress.hpp"
#include "viewer/state/recipes.hpp"

namespace voxloupe {

// Layers that field operations make. These take long, and belong in a job.

OpenedLayer make_result(Engine& engine, const OperationOrder& order, const Progress& progress);

/// Reads a recipe's files and does its steps again. The details hold the recipe; how the layer looks is left to the
/// caller.
OpenedLayer remake_result(Engine& engine, const Recipe& recipe, const Progress& progress);

}  // namespace voxloupe
