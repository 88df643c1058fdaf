#pragma once

#include "viewer/live/first_picture.hpp"
#include "viewer/live/gpu_voxels.hpp"

namespace voxloupe {

/// Voxels that a program has finished copying.
struct Parcel {
  Volume volume;  // without a source
  std::shared_ptr<const Staging> staging;
};

struct Arrival {
  Renewal renewal;
  OpenedLayer as_overlay;  // the first picture over other layers
  std::weak_ptr<Engine> engine;
  bool on_gpu = false;  // only a texture of `engine` has the voxels
};

/// Turns the parcels of one name into volumes of their own, so that their staging memory can be used again.
class Intake {
 public:
  Arrival take(Parcel parcel, const CurrentEngine& engine, const Progress& progress);
  /// Frees the textures that nothing reads.
  void trim();

 private:
  std::shared_ptr<const VoxelSource> onto_gpu(const Parcel& parcel, const std::shared_ptr<Engine>& engine);

  std::weak_ptr<Engine> owner_;  // of the versions
  std::vector<GpuVoxels> versions_;
  OpenedLayer first_, first_as_overlay_;  // without voxels
};

}  // namespace voxloupe
