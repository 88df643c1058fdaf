#pragma once

#include <span>
#include <vector>

#include "core/engine/engine.hpp"
#include "core/scene/detail.hpp"
#include "core/scene/requests.hpp"

namespace voxloupe {

class FrameResources;

// These reach a volume's own voxels at any size. What the back end cannot hold, or would take seconds to bring in, is
// paged: only what is sampled is read, and arithmetic does the texture unit's filtering.

bool is_paged(Engine& engine, const Scene& scene);
/// Uploads what a scene needs, so that the first frame does not have to. Returns false where it stays paged.
bool upload_scene(Engine& engine, const Scene& scene, bool however_slow = false);

Detail draw_slice(Engine& engine, const SliceRequest& request, Target target, const std::stop_token& stop = {});

/// How many values each sample of a layer has: its channels, or 1 where they are reduced.
int value_count(const Layer& layer);

/// The real values of the first layer under each pixel, value_count of them; NaN where it is empty.
std::vector<float> slice_values(Engine& engine, const SliceRequest& request);

/// The real values at points in the sampler's space, value_count for each; NaN where the volume is empty.
std::vector<float> sample_points(Engine& engine, const Layer& layer, const Sampler& sampler,
                                 std::span<const glm::dvec3> points);

/// The same from the textures or the pages that `resources` binds.
std::vector<float> sample_points(FrameResources& resources, const Layer& layer, const Sampler& sampler,
                                 std::span<const glm::dvec3> points);

}  // namespace voxloupe
