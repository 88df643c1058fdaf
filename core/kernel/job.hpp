#pragma once

#include <variant>

#include "core/kernel/difference_jobs.hpp"
#include "core/kernel/field_jobs.hpp"
#include "core/kernel/filter_jobs.hpp"
#include "core/kernel/march_jobs.hpp"
#include "core/kernel/measure_job.hpp"
#include "core/kernel/slice_jobs.hpp"

namespace voxloupe {

/// A kernel and its arguments. A back end calls `run<Unit>(at)` once for every `at` below `extent`, in any order.
struct Job {
  std::variant<ValuesJob, SliceJob, DifferenceSumJob, DifferencePaintJob,                                       //
               ConvolveJob, InpaintJob, ReduceJob, CropJob, GradientJob, MaterialJob, SubtractJob, MeasureJob,  //
               BrickRangeJob, OccupancyJob, DistanceJob,                                                        //
               MarchJob<LayersDvr>, MarchJob<LayersMip>, MarchJob<LayersIso>, MarchJob<ScalarDvr>,              //
               ShadowJob<LayersDvr>, ShadowJob<LayersIso>, ShadowJob<ScalarDvr>, AverageJob>
      kernel;
};

}  // namespace voxloupe
