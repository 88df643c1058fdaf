#pragma once

// From a request to what the marcher's jobs take.

#include "core/engine/march_layer.hpp"
#include "core/kernel/march/jobs.hpp"
#include "core/kernel/slice_jobs.hpp"

namespace voxloupe {

/// A request's camera and plane in scene space.
struct Viewpoint {
  SceneSpace space;
  CameraFrame camera;
  SlicePlane plane;
  bool has_plane;
  double diagonal;  // of the first layer's box
};

/// The request must have a visible layer.
Viewpoint place_viewpoint(const RenderRequest& request);

RayGrid make_ray_grid(const RenderRequest& request, const Viewpoint& viewpoint, int pass);

struct PreparedScene {
  MarchScene march;
  std::vector<PreparedLayer> layers;
};

/// Prepares whatever the layers need that is not there yet.
PreparedScene prepare_scene(FrameResources& resources, const RenderRequest& request, const Viewpoint& viewpoint);

/// For a band whose layers are all MIPs.
ProjectJob make_project_job(const MarchBand& band);

/// Draws the slice plane as the camera sees it. Its `pixels` are left to the caller.
SliceJob make_plane_image_job(FrameResources& resources, const RenderRequest& request, const SlicePlane& plane,
                              const RayGrid& grid);

}  // namespace voxloupe
