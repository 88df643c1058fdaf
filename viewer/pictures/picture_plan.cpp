#include "viewer/pictures/picture_plan.hpp"

#include "core/engine/preview_loading.hpp"
#include "core/engine/render.hpp"
#include "core/engine/slice.hpp"

namespace voxloupe {
namespace {

/// The request itself, or both sides of a difference; none where they are of the other kind.
template <class Request>
std::vector<Request*> sides_of(PictureRequest& request) {
  if (auto* single = std::get_if<Request>(&request)) return {single};
  if (auto* both = std::get_if<DifferenceRequest<Request>>(&request)) return {&both->left, &both->right};
  return {};
}

}  // namespace

PicturePlan plan_picture(Engine& engine, PictureRequest request) {
  PicturePlan plan;
  for (const SliceRequest* side : sides_of<SliceRequest>(request)) plan.paged |= is_paged(engine, side->scene);
  for (const RenderRequest* side : sides_of<RenderRequest>(request)) {
    const std::vector<TextureKey> slow = slow_textures(engine, *side);
    plan.awaited.insert(plan.awaited.end(), slow.begin(), slow.end());
  }
  return plan;
}

PictureRequest as_preview(PictureRequest request, const PicturePlan& plan) {
  for (SliceRequest* side : sides_of<SliceRequest>(request)) side->preview = true;
  for (RenderRequest* side : sides_of<RenderRequest>(request)) {
    side->preview = true;
    side->style.jitter &= plan.awaited.empty();  // refining a draft would only slow what it waits for
  }
  return request;
}

void load_awaited(Engine& engine, PictureRequest request, const Progress& progress) {
  const std::vector<RenderRequest*> sides = sides_of<RenderRequest>(request);
  for (std::size_t i = 0; i < sides.size(); ++i) {
    load_slow_textures(engine, *sides[i], nth_stage(progress, i, sides.size()));
  }
}

void load_missed(Engine& engine, const PictureRequest& request, bool retries, const std::stop_token& stop) {
  PictureRequest preview = as_preview(request);
  for (const RenderRequest* side : sides_of<RenderRequest>(preview)) load_bricks(engine, *side, retries, stop);
}

const Scene& scene_of(const PictureRequest& request) {
  const auto scene = [](const auto& kind) -> const Scene& {
    if constexpr (requires { kind.right; }) {
      return kind.right.scene;
    } else {
      return kind.scene;
    }
  };
  return std::visit(scene, request);
}

}  // namespace voxloupe
