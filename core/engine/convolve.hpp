#pragma once

#include <vector>

#include "core/engine/frame_resources.hpp"

namespace voxloupe {

/// A new texture, and its view for writing.
std::shared_ptr<Texture> create_result(FrameResources& resources, const VoxelLayout& layout, TextureView& view);

/// Convolves a field's real values along each axis in turn. `weights` are an odd number, and add up to 1.
std::shared_ptr<Texture> convolve(FrameResources& resources, const Field& field, const std::vector<float>& weights,
                                  const std::stop_token& stop = {});

/// The coefficients of the cubic B-spline through a texture's stored values, continued by `edges`.
std::shared_ptr<const Texture> spline_coefficients(Engine& engine, std::shared_ptr<const Texture> texture,
                                                   const Sampler& edges);

}  // namespace voxloupe
