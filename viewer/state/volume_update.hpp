#pragma once

// New voxels or statistics for layers that are open: from a file that has changed, or from a running program.

#include "viewer/state/data_set.hpp"
#include "viewer/state/view.hpp"

namespace voxloupe {

/// The next version of `old`, given what reading it afresh has found. Counts that `fresh` lacks, or has older ones of,
/// stay until they are taken again.
DataSet updated(const DataSet& old, DataSet fresh);

/// Gives a layer a later version of its data set. All that the user has set stays, as far as it still makes sense; and
/// where a program pushes the voxels, what is still as its automatic look had it follows them.
void fit_layer(View& view, std::size_t index, std::shared_ptr<const DataSet> data);

}  // namespace voxloupe
