#pragma once

#include "core/engine/engine.hpp"
#include "core/scene/layer.hpp"
#include "core/volume/region_statistics.hpp"

namespace voxloupe {

/// Whether voxels that are not in a texture are uploaded to be counted. That takes longer than counting them on the
/// host.
enum class Uploads { Never, IfTheyFit };

/// Counts a query with the back end's kernels, from the textures of the layers that it was made from. Gives nothing
/// where those are not whole textures, or do not hold the values and the labels exactly.
std::optional<LabelSumsMap> sum_textures(Engine& engine, const RegionQuery& query, const Layer& values,
                                         const std::optional<Layer>& labels, Uploads uploads,
                                         const Progress& progress = {});

}  // namespace voxloupe
