#include "viewer/pictures/picture_plan.hpp"

#include "core/engine/fit.hpp"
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
  bool slow = false;
  for (const RenderRequest* side : sides_of<RenderRequest>(request)) {
    const FittedRender fitted = fit_render(engine, *side);
    plan.awaited.insert(plan.awaited.end(), fitted.textures.begin(), fitted.textures.end());
    plan.level = std::max(plan.level, fitted.remark);
    plan.reduced |= fitted.factor != glm::ivec3(1);
    slow |= fitted.slow;
  }
  if (!slow) plan.awaited.clear();
  return plan;
}

PictureRequest as_planned(PictureRequest request, const PicturePlan& plan) {
  for (RenderRequest* side : sides_of<RenderRequest>(request)) {
    side->draft = true;
    side->style.jitter &= plan.awaited.empty();  // refining a draft would only slow what it waits for
  }
  return request;
}

void load_levels(Engine& engine, PictureRequest request, const Progress& progress) {
  const std::vector<RenderRequest*> sides = sides_of<RenderRequest>(request);
  const auto count = double(sides.size());
  for (std::size_t i = 0; i < sides.size(); ++i) {
    prepare_render(engine, *sides[i], stage(progress, double(i) / count, double(i + 1) / count));
  }
}

}  // namespace voxloupe
