#include "viewer/window/passes.hpp"

#include "core/engine/difference.hpp"
#include "core/engine/slice.hpp"

namespace voxloupe {
namespace {

int passes(const SliceRequest&) { return 1; }
int passes(const RenderRequest& request) { return pass_count(request); }

template <class Request>
int passes(const DifferenceRequest<Request>&) {
  return 1;
}

void shrink(SliceRequest& request, glm::ivec2 size) {
  request.plane.x_delta *= double(request.size.x) / size.x;
  request.plane.y_delta *= double(request.size.y) / size.y;
  request.size = size;
}

void shrink(RenderRequest& request, glm::ivec2 size) {
  request.size = size;
  request.style.jitter = false;  // its noise would be magnified, and never averaged
}

template <class Request>
void shrink(DifferenceRequest<Request>& request, glm::ivec2 size) {
  shrink(request.left, size);
  shrink(request.right, size);
  request.size = size;
}

using Figures = std::optional<DifferenceFigures>;

Figures draw(Engine& engine, const SliceRequest& request, Film&, Target target, const std::stop_token& stop) {
  draw_slice(engine, request, target, stop);
  return std::nullopt;
}

Figures draw(Engine& engine, const RenderRequest& request, Film& sums, Target target,
             const std::stop_token& stop) {
  render_pass(engine, request, sums, target, stop);
  return std::nullopt;
}

template <class Request>
Figures draw(Engine& engine, const DifferenceRequest<Request>& request, Film&, Target target,
             const std::stop_token& stop) {
  const Difference found = draw_difference(engine, request.right, request.left, target, stop);
  return DifferenceFigures{found.largest, found.rms, found.pixels, kDifferenceColormap};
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

PictureRequest drafted(PictureRequest request) {
  if (auto* render = std::get_if<RenderRequest>(&request)) {
    render->draft = true;
    render->style.jitter = false;  // refining it would only slow what it waits for
  } else if (auto* difference = std::get_if<DifferenceRequest<RenderRequest>>(&request)) {
    difference->left.draft = difference->right.draft = true;
  }
  return request;
}

std::optional<DifferenceFigures> draw_pass(Engine& engine, const PictureRequest& request, int pass,
                                           Film& refinement, Target target, const std::stop_token& stop) {
  if (pass == 0) refinement.passes = 0;
  return std::visit([&](const auto& kind) { return draw(engine, kind, refinement, target, stop); }, request);
}

}  // namespace voxloupe
