#pragma once

#include "core/engine/engine.hpp"
#include "core/engine/texture_key.hpp"
#include "viewer/state/pictures.hpp"

namespace voxloupe {

/// How a request is drawn with what the engine holds now.
struct PicturePlan {
  bool paged = false;  // a slice is read as it is needed
  /// The 3D picture's whole textures that take seconds to make, and for which a draft stands in.
  std::vector<TextureKey> awaited;

  bool operator==(const PicturePlan&) const = default;
};

/// It may wait for the back end, but reads no voxels.
PicturePlan plan_picture(Engine& engine, PictureRequest request);

/// The request as the window draws it, which never waits for a large volume.
PictureRequest as_preview(PictureRequest request, const PicturePlan& plan = {});

/// Makes the textures that a plan of the request awaits.
void load_awaited(Engine& engine, PictureRequest request, const Progress& progress);
/// Reads some of the bricks that the request's previews have missed. `retries` includes those that have failed.
void load_missed(Engine& engine, const PictureRequest& request, bool retries, const std::stop_token& stop);

/// Of a difference, that of its right side.
const Scene& scene_of(const PictureRequest& request);

}  // namespace voxloupe
