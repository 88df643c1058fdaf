#pragma once

#include "core/engine/engine.hpp"
#include "core/engine/texture_key.hpp"
#include "viewer/state/pictures.hpp"

namespace voxloupe {

/// How a request is drawn with what the engine holds now.
struct PicturePlan {
  bool paged = false;  // a slice is read as it is needed, and sampled on the CPU
  /// Where some of these take seconds to make, they are the textures of the 3D picture, and a draft stands in for it.
  std::vector<TextureKey> awaited;
  std::string level;     // where 3D does not show all voxels, what it shows
  bool reduced = false;  // so that cropping would show more

  bool operator==(const PicturePlan&) const = default;
};

/// It may wait for the back end, but reads no voxels.
PicturePlan plan_picture(Engine& engine, PictureRequest request);

/// The request in a form that never reads a large volume, even if memory runs out and its level is lost.
PictureRequest as_planned(PictureRequest request, const PicturePlan& plan);

/// Makes the textures that a plan of the request awaits.
void load_levels(Engine& engine, PictureRequest request, const Progress& progress);

}  // namespace voxloupe
