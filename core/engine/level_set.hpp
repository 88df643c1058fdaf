#pragma once

#include "core/engine/engine.hpp"
#include "core/scene/layer.hpp"

namespace voxloupe {

/// In world units, within the volume's box.
struct LevelSetSize {
  double area = 0;
  double volume = 0;  // where the value is below the level
};

LevelSetSize measure_level_set(Engine& engine, const Layer& layer, double level, const std::stop_token& stop = {});

}  // namespace voxloupe
