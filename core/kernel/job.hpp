#pragma once

#include <variant>

#include "core/kernel/brick_jobs.hpp"
#include "core/kernel/bricked_slice_job.hpp"
#include "core/kernel/denoise_jobs.hpp"
#include "core/kernel/difference_jobs.hpp"
#include "core/kernel/field_jobs.hpp"
#include "core/kernel/filter_jobs.hpp"
#include "core/kernel/label_sums_job.hpp"
#include "core/kernel/macrocell_jobs.hpp"
#include "core/kernel/march/path_job.hpp"
#include "core/kernel/measure_job.hpp"
#include "core/kernel/overlay_job.hpp"
#include "core/kernel/pages.hpp"
#include "core/kernel/slice_jobs.hpp"
#include "core/kernel/summary_job.hpp"
#include "core/scene/operation.hpp"

namespace voxloupe {

/// A variant of `Jobs`, and of a RuleJob for each kind among `Operations` that is a rule.
template <class Operations, class... Jobs>
struct WithRules {
  using Type = std::variant<Jobs...>;
};
template <class Kind, class... Rest, class... Jobs>
struct WithRules<std::variant<Kind, Rest...>, Jobs...>
    : std::conditional_t<VoxelRule<Kind>, WithRules<std::variant<Rest...>, Jobs..., RuleJob<Kind>>,
                         WithRules<std::variant<Rest...>, Jobs...>> {};

/// A kernel and its arguments. A back end calls `run<Unit>(at)` once for every `at` below `extent`, in any order;
/// or, for a MarchingJob, `draw` of core/kernel/march.
struct Job {
  // clang-format off
  WithRules<Operation,
      ValuesJob, SliceJob, ScalarSliceJob, DifferenceSumJob, DifferencePaintJob, LineOverlayJob,
      ConvolveJob, InpaintJob, ReduceJob, CropJob, MaterialJob, SubtractJob, MeasureJob, SummaryJob, NonfiniteJob,
      MaskJob, LabelSumsJob,
      MacrocellRangeJob, OccupancyJob, DistanceJob, PeakJob, MajorantJob, SpreadPeaksJob, ScatterJob, NormalJob,
      PagedJob<ValuesJob>, PagedJob<SliceJob>, PagedJob<MeasureJob>, BrickTableJob, BrickLinkJob, BrickedSliceJob,
      CompositeJob, ProjectJob, ShadowJob, ResolveJob, ProbeJob, ProbeErrorsJob,
      PathJob, EstimateJob, NoiseJob, DenoiseJob, ToneMapJob>::Type
      kernel;
  // clang-format on
};

}  // namespace voxloupe
