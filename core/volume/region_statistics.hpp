#pragma once

#include <map>

#include "core/support/progress.hpp"
#include "core/volume/label_sums.hpp"
#include "core/volume/placed_region.hpp"

namespace voxloupe {

/// Both volumes have one channel and one frame.
struct RegionQuery {
  Volume values;
  std::optional<Volume> labels;    // on any grid; the voxels of `values` are what is counted
  std::optional<Region> region;    // without one, the whole volume
  glm::dmat4 space_from_world{1};  // of the region
  std::optional<double> above;

  PlacedRegion placed_region() const {
    return {!region, region.value_or(Region{}), space_from_world * values.geometry.world_from_voxel,
            values.layout.dims};
  }
};

/// By label; without labels, there is only 0.
using LabelSumsMap = std::map<std::int64_t, LabelSums>;

/// Of the finite values in a label or a region. With none, the figures that need some are NaN.
struct RegionStatistics {
  std::optional<std::int64_t> label;
  std::string name;  // this and `frame` are for the caller to fill
  std::optional<int> frame;
  std::uint64_t voxels = 0;
  std::uint64_t nonfinite = 0;
  double volume = 0;  // in world units
  double mean = NAN;
  double sd = NAN;  // of the population
  double min = NAN;
  double max = NAN;
  std::optional<double> fraction_above;
  glm::dvec3 centroid{NAN};   // in the world
  glm::dvec3 inner_point{0};  // a world point in it, which the centroid need not be: the middle of its longest row
};

/// One for each label other than 0, in ascending order; or without labels, one for the region. It counts every voxel in
/// double precision, on all cores, and holds only a block of voxels for each; unless they have been `counted` already.
std::vector<RegionStatistics> region_statistics(const RegionQuery& query, const Progress& progress = {},
                                                std::optional<LabelSumsMap> counted = {});

}  // namespace voxloupe
