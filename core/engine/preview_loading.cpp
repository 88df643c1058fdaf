#include "core/engine/preview_loading.hpp"

#include "core/engine/drawn_request.hpp"
#include "core/engine/own_voxels.hpp"
#include "core/engine/scene_bricks.hpp"

namespace voxloupe {

std::vector<TextureKey> slow_textures(Engine& engine, const RenderRequest& asked) {
  const RenderRequest request = as_drawn(engine, asked);
  const MemoryPlan plan(engine, resident_layers(request.scene), request.scene.sampler.filter, request.size);
  std::vector<TextureKey> slow;
  for (const Layer* layer : visible_layers(request.scene)) {
    if (plan.is_slow(*layer)) slow.push_back(texture_key(engine.backend(), *layer));
  }
  return slow;
}

void load_slow_textures(Engine& engine, const RenderRequest& asked, const Progress& progress) {
  const RenderRequest request = as_drawn(engine, asked, progress.stop);
  const Sampler& sampler = request.scene.sampler;
  with_plan(engine, resident_layers(request.scene), sampler.filter, request.size, progress,
            [&](FrameResources& resources, const MemoryPlan& plan) {
              for (const Layer* layer : visible_layers(request.scene)) {
                if (plan.is_slow(*layer)) resources.field(*layer, marching_sampler(*layer, sampler));
              }
            });
}

void load_bricks(Engine& engine, const RenderRequest& asked, bool retries, const std::stop_token& stop) {
  const RenderRequest request = as_drawn(engine, asked, stop);
  const MemoryPlan plan(engine, resident_layers(request.scene), request.scene.sampler.filter, request.size);
  SceneBricks(engine, request, plan, SceneBricks::Atlases::Found).load_wanted(retries, stop);
}

}  // namespace voxloupe
