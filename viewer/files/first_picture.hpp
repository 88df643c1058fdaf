#pragma once

#include "viewer/state/data_set.hpp"

namespace voxloupe {

/// A new data set of what was read, whose values are yet to be counted.
DataSet data_set_of(const LoadedVolume& loaded, const FileRequest& file, bool overlay);

/// The layers that opening `loaded` gives. Its statistics, where it has any, are those of `frame`.
std::vector<Layer> first_picture(LoadedVolume& loaded, const FileRequest& file, bool overlay, const Progress& progress,
                                 int frame = 0);

/// Counts what a layer shows. `whole` are the statistics of its frame. The automatic look of a volume of several
/// channels keeps the layer's colours.
ShownValues count_shown(Layer layer, const Statistics& whole, bool overlay, const Progress& progress);

}  // namespace voxloupe
