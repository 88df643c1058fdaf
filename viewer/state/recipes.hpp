#pragma once

#include "viewer/state/layers.hpp"
#include "viewer/state/workspace.hpp"

namespace voxloupe {

/// How to make the frame that a layer shows.
Recipe recipe_of(const View& view, std::size_t index);

/// A name for a file, without an ending, such as "phi-gauss-material".
std::string file_stem(const Recipe& recipe);

/// The layer that a result was made from, while it is in the view.
std::optional<std::size_t> source_of(const View& view, std::size_t index);

/// An operation, and all that it needs from the view.
struct OperationOrder {
  OpenedLayer source;
  Operation operation;
  Recipe recipe;  // of the result
};

/// `operand` is the layer that a Subtract takes away.
OperationOrder order_operation(const View& view, std::size_t index, Operation operation, std::size_t operand = 0);

/// A first picture of what `operation` made of `source`. Filters and crops look as their source does.
Layer result_layer(const Layer& source, const Operation& operation, Volume result, const Statistics& statistics);

/// Puts a result above all but the overlays, selects it, and hides its source. It is dropped if the source has been
/// closed.
void add_result(Workspace& workspace, const OpenedLayer& source, const OpenedLayer& result);

}  // namespace voxloupe
