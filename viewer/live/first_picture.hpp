#pragma once

#include <mutex>

#include "core/engine/engine.hpp"
#include "viewer/state/renewal.hpp"

namespace voxloupe {

/// The window's engine, for other threads: null while it starts, and another after a fault of the GPU.
/// GCC 12's atomic shared_ptr would do, but for a load that does not order itself before the next store.
class CurrentEngine {
 public:
  std::shared_ptr<Engine> get() const {
    const std::scoped_lock lock(mutex_);
    return engine_;
  }
  void set(std::shared_ptr<Engine> engine) {
    const std::scoped_lock lock(mutex_);
    engine_.swap(engine);
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<Engine> engine_;
};

/// The layers that opening `loaded` would give.
std::vector<OpenedLayer> first_picture(LoadedVolume& loaded, const FileRequest& file, bool overlay,
                                       const Progress& progress);

/// Makes a volume's texture, so that the next frame need not. What fails here fails there too, and is told there.
void prepare_ahead(const CurrentEngine& engine, const Volume& volume);

/// A layer's details, with the statistics of the voxels that it has now, and the automatic look that those give.
std::shared_ptr<const LayerDetails> count_again(const OpenedLayer& opened, bool overlay, const Progress& progress);

}  // namespace voxloupe
