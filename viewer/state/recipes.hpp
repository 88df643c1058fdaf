#pragma once

#include "viewer/state/layers.hpp"
#include "viewer/state/workspace.hpp"

namespace voxloupe {

/// How to make the frame that a layer shows.
Recipe recipe_of(const Layer& layer);

/// A name for a file, without an ending, such as "phi-gauss-material".
std::string file_stem(const Recipe& recipe);

/// The layer that a result was made from, while it is in the view.
std::optional<std::size_t> source_of(const View& view, std::size_t index);

/// Finds the results' sources by their recipes, for a view that has been read from a file. Those have no ids.
void link_results(View& view);

/// All that is known of a result before its voxels are made. A Subtract's `other` is a layer of the view.
DataSet planned_result(const Layer& source, const Sampler& sampler, const Operation& operation);

/// How a result's channels are first shown. Vectors are shown by their magnitude, as those of a file are.
Channels result_channels(const Operation& operation, const Volume& result);

/// A first picture of what `operation` made of `source`. Filters and crops look as their source does.
Layer result_layer(const Layer& source, const Operation& operation, Volume result, const Statistics& statistics);

/// Puts a result above all but the overlays, selects it, and hides its source and the `operand` that was taken from
/// that. It is dropped if the source has been closed.
void add_result(Workspace& workspace, LayerId source, const Layer& result, LayerId operand = {});

}  // namespace voxloupe
