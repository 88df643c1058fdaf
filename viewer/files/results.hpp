#pragma once

#include "core/engine/engine.hpp"
#include "core/support/progress.hpp"
#include "viewer/state/recipes.hpp"

namespace voxloupe {

// Layers that field operations make. These take long, and belong in a task.

/// A Subtract's `other` is a layer of the view.
Layer make_result(Engine& engine, const Layer& source, const Sampler& sampler, const Operation& operation,
                  const Progress& progress);

/// Reads a recipe's files and does its steps again. A file whose voxels differ from those that the steps began with
/// gives the result a warning. How the layer looks is left to the caller.
DataSet remake_result(Engine& engine, Recipe recipe, const Progress& progress);

/// What to tell the user who subtracts one volume from another; empty where they share a grid.
std::string operand_warning(const Volume& source, const Volume& operand);

}  // namespace voxloupe
