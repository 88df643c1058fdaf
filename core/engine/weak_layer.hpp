#pragma once

#include <utility>

#include "core/engine/pyramid.hpp"
#include "core/scene/layer.hpp"
#include "core/support/error.hpp"

namespace voxloupe {

/// What a layer reads of its volume, for the engine's caches, which must not keep the voxels alive.
class WeakLayer {
 public:
  explicit WeakLayer(const Layer& layer)
      : layer_{.volume = layer.volume,
               .frame = layer.frame,
               .channels = layer.channels,
               .style = layer.style,
               .shown_labels = layer.shown_labels},
        source_(std::exchange(layer_.volume.source, nullptr)) {}

  /// Throws Cancelled once the voxels have gone.
  Layer lock() const {
    Layer layer = layer_;
    layer.volume.source = source_.lock();
    if (!layer.volume.source) throw Cancelled();
    return layer;
  }

  /// The same layer at one of its volume's stored levels. It holds that level's source, which nothing else does.
  WeakLayer at_level(const StoredLevel& level) const {
    Layer layer = layer_;
    layer.volume = level_volume(layer.volume, level);
    WeakLayer coarse(layer);
    coarse.level_ = level.source;
    return coarse;
  }

  std::shared_ptr<const VoxelSource> source() const { return lock().volume.source; }

 private:
  Layer layer_;
  std::weak_ptr<const VoxelSource> source_;
  std::shared_ptr<const VoxelSource> level_;
};

}  // namespace voxloupe
