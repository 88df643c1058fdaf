#pragma once

#include "core/engine/frame_resources.hpp"
#include "core/kernel/slice_jobs.hpp"

namespace voxloupe {

/// The axis of a volume that a thin slice cuts squarely across, or -1.
int axis_across(const SliceRequest& request, const Volume& volume);

/// Has the request's layers paged where the plan says so, in pages that suit its plane. A preview's large pyramids
/// give way to the stored level that its pixels call for, in the request that is returned.
SliceRequest page_slice(FrameResources& resources, const MemoryPlan& plan, SliceRequest request, Detail& detail);

/// The job that draws a request, but for its `pixels`.
SliceJob make_slice_job(FrameResources& resources, const SliceRequest& request);

/// The job that takes one layer's values under a request's pixels, but for its `values`.
ValuesJob make_values_job(FrameResources& resources, const SliceRequest& request, const Layer& layer,
                          int first_channel = 0);

}  // namespace voxloupe
