#include "viewer/window/passes.hpp"

#include "core/engine/slice.hpp"

namespace voxloupe {
namespace {

int passes(const SliceRequest&) { return 1; }
int passes(const RenderRequest& request) { return pass_count(request); }

void shrink(SliceRequest& request, glm::ivec2 size) {
  request.plane.x_delta *= double(request.size.x) / size.x;
  request.plane.y_delta *= double(request.size.y) / size.y;
  request.size = size;
}

void shrink(RenderRequest& request, glm::ivec2 size) {
  request.size = size;
  request.style.jitter = false;  // its noise would be magnified, and never averaged
}

void draw(Engine& engine, const SliceRequest& request, Refinement&, Target target, const std::stop_token& stop) {
  draw_slice(engine, request, target, stop);
}

void draw(Engine& engine, const RenderRequest& request, Refinement& sums, Target target, const std::stop_token& stop) {
  render_pass(engine, request, sums, target, stop);
}

}  // namespace

glm::ivec2 picture_size(const PictureRequest& request) {
  return std::visit([](const auto& kind) { return kind.size; }, request);
}

int picture_passes(const PictureRequest& request) {
  return std::visit([](const auto& kind) { return passes(kind); }, request);
}

PictureRequest coarsened(const PictureRequest& request, double divisor) {
  const glm::ivec2 size = glm::max(glm::round(glm::dvec2(picture_size(request)) / divisor), 1.0);
  PictureRequest coarse = request;
  std::visit([&](auto& kind) { shrink(kind, size); }, coarse);
  return coarse;
}

void draw_pass(Engine& engine, const PictureRequest& request, int pass, Refinement& refinement, Target target,
               const std::stop_token& stop) {
  if (pass == 0) refinement.passes = 0;
  std::visit([&](const auto& kind) { draw(engine, kind, refinement, target, stop); }, request);
}

}  // namespace voxloupe
