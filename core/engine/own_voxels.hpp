#pragma once

// Jobs that sample a volume's own voxels at any size: from its whole texture, or else from pages.

#include "core/engine/frame_resources.hpp"
#include "core/kernel/job.hpp"

namespace voxloupe {

/// Cuts a part of a picture across its longer side. The first half ends on top.
void push_halves(std::vector<Box>& stack, const Box& part);

/// Calls `launch` for parts of an extent, each until all the pages that it reads were there.
void run_over_pages(FrameResources& resources, glm::ivec3 extent, const std::function<void(const Box&)>& launch);

/// Runs a job whose fields may be paged. It must give the same when run again.
template <class Kernel>
void run_sampling(FrameResources& resources, const Kernel& job) {
  Backend& backend = resources.backend();
  if (resources.pages().empty()) return backend.run({job}, resources.stop());
  run_over_pages(resources, job.extent, [&](const Box& part) {
    backend.run({PagedJob<Kernel>{part.size(), part.begin, resources.pages().back().store->table(), job}},
                resources.stop());
  });
}

/// Calls `work` with a FrameResources and the plan for some layers, and again with a smaller budget while memory runs
/// out.
template <class Work>
auto with_plan(Engine& engine, const std::vector<const Layer*>& layers, Filter filter, glm::ivec2 picture,
               const Progress& progress, Work work) {
  while (true) {
    MemoryPlan plan(engine, layers, filter, picture);
    try {
      FrameResources resources(engine, progress);
      // Making room at the cost of another layer, or of the picture beside, would have them read in turn, for ever.
      for (const Layer* layer : layers) {
        if (plan.is_whole(*layer)) resources.hold(engine.residency().find(texture_key(engine.backend(), *layer)));
      }
      return work(resources, plan);
    } catch (const OutOfMemory&) {
      if (!plan.shrink()) throw;
    }
  }
}

}  // namespace voxloupe
