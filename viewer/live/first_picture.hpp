#pragma once

#include <atomic>

#include "core/engine/engine.hpp"
#include "viewer/state/renewal.hpp"

namespace voxloupe {

/// The window's engine, for other threads: null while it starts, and another after a fault of the GPU.
using CurrentEngine = std::atomic<std::shared_ptr<Engine>>;

/// The layers that opening `loaded` would give.
std::vector<OpenedLayer> first_picture(LoadedVolume& loaded, const FileRequest& file, bool overlay,
                                       const Progress& progress);

/// Makes a volume's texture, so that the next frame need not. What fails here fails there too, and is told there.
void prepare_ahead(const CurrentEngine& engine, const Volume& volume);

/// A layer's details, with the statistics of the voxels that it has now, and the automatic look that those give.
std::shared_ptr<const LayerDetails> count_again(const OpenedLayer& opened, bool overlay, const Progress& progress);

}  // namespace voxloupe
