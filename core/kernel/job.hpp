#pragma once

#include <variant>

#include "core/kernel/filter_jobs.hpp"
#include "core/kernel/march_jobs.hpp"
#include "core/kernel/slice_jobs.hpp"

namespace voxloupe {

/// A kernel and its arguments. A back end calls `run<Unit>(at)` once for every `at` below `extent`, in any order.
struct Job {
  std::variant<ValuesJob, SliceJob,                                                                 //
               ConvolveJob, InpaintJob,                                                             //
               BrickRangeJob, OccupancyJob, DistanceJob,                                            //
               MarchJob<LayersDvr>, MarchJob<LayersMip>, MarchJob<LayersIso>, MarchJob<ScalarDvr>,  //
               ShadowJob<LayersDvr>, ShadowJob<LayersIso>, ShadowJob<ScalarDvr>, AverageJob>
      kernel;
};

}  // namespace voxloupe
