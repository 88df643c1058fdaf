#pragma once

#include "core/engine/shared_engine.hpp"
#include "core/volume/summary.hpp"
#include "viewer/live/gpu_voxels.hpp"
#include "viewer/state/data_set.hpp"

namespace voxloupe {

/// Voxels that a program has finished copying.
struct Parcel {
  Volume volume;  // without a source, unless it is taken in again and has no buffer
  std::shared_ptr<const SharedBuffer> buffer;
  std::optional<std::int64_t> step;
  std::weak_ptr<const std::function<void()>> resume;  // of a pausable push: lets its program go on
  Summary values;
  bool channels_first = false;  // as with_channels_first has it
};

struct Arrival {
  Volume volume;  // its revision is new each time that it is shown
  // First pictures of these voxels, or of earlier ones of the same layout, alone and over other layers. Neither they
  // nor their data sets hold voxels.
  Layer alone, as_overlay;
  std::weak_ptr<Engine> engine;
  bool on_gpu = false;    // only a texture of `engine` has the voxels
  std::size_t bytes = 0;  // that it takes
};

/// Turns the parcels of one name into volumes of their own, so that their shared buffers can be used again.
class Intake {
 public:
  Arrival take(Parcel parcel, const SharedEngine& engine, const Progress& progress);
  /// Frees the textures that nothing reads.
  void trim();

 private:
  std::shared_ptr<const VoxelSource> onto_gpu(const Parcel& parcel, const std::shared_ptr<Engine>& engine);

  std::weak_ptr<Engine> owner_;  // of the versions
  std::vector<GpuVoxels> versions_;
  Layer alone_, as_overlay_;
};

}  // namespace voxloupe
