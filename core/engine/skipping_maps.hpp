#pragma once

// Makes the maps by which rays skip empty space, and keeps those of an atlas in step with its bricks.

#include "core/engine/march_layer.hpp"

namespace voxloupe {

std::shared_ptr<PreparedRanges> macrocell_ranges(FrameResources& resources, PreparedTexture& texture,
                                                 const Field& field);

/// `table` is for OccupancyJob::Test::Opaque.
const std::uint8_t* macrocell_distances(FrameResources& resources, const PreparedTexture& texture,
                                        PreparedRanges& ranges, const OccupancyKey& key, const PreparedTable& table);

const std::uint32_t* macrocell_peaks(FrameResources& resources, const PreparedTexture& texture, PreparedRanges& ranges,
                                     const Paint& paint);

/// For paths.
const std::uint32_t* macrocell_majorants(FrameResources& resources, const PreparedLayer& layer);

}  // namespace voxloupe
