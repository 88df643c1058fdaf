#include "viewer/pictures/passes.hpp"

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
  for (Layer& layer : request.scene.layers) layer.vector_spacing *= double(size.x) / request.size.x;
  request.plane.x_delta *= double(request.size.x) / size.x;
  request.plane.y_delta *= double(request.size.y) / size.y;
  request.size = size;
}

void shrink(RenderRequest& request, glm::ivec2 size) {
  request.pixel_size = double(request.size.y) / size.y;
  request.size = size;
  request.style.jitter = false;  // its noise would be magnified, and never averaged
}

template <class Request>
void shrink(DifferenceRequest<Request>& request, glm::ivec2 size) {
  shrink(request.left, size);
  shrink(request.right, size);
  request.size = size;
}

void prepare(Engine& engine, const SliceRequest& request, const std::stop_token&) {
  upload_scene(engine, request.scene);
}

void prepare(Engine& engine, const RenderRequest& request, const std::stop_token& stop) {
  prepare_render(engine, request, {stop});
}

// A difference changes its sides' requests before it draws them, so only it knows what they need.
template <class Request>
void prepare(Engine&, const DifferenceRequest<Request>&, const std::stop_token&) {}

Drawn draw(Engine& engine, const SliceRequest& request, int, Film&, Target target, const std::stop_token& stop) {
  return {.detail = draw_slice(engine, request, target, stop)};
}

Drawn draw(Engine& engine, const RenderRequest& request, int rows, Film& film, Target target,
           const std::stop_token& stop) {
  const bool completed = render_pass(engine, request, film, target, stop, rows);
  return {.completed = completed, .detail = film.detail};
}

template <class Request>
Drawn draw(Engine& engine, const DifferenceRequest<Request>& request, int, Film&, Target target,
           const std::stop_token& stop) {
  const Difference found = draw_difference(engine, request.right, request.left, target, stop, request.gain);
  return {.difference = DifferenceFigures{found.largest, found.rms, found.pixels, kDifferenceColormap,
                                          found.largest / request.gain},
          .detail = found.detail};
}

}  // namespace

glm::ivec2 picture_size(const PictureRequest& request) {
  return std::visit([](const auto& kind) { return kind.size; }, request);
}

int picture_passes(const PictureRequest& request) {
  return std::visit([](const auto& kind) { return passes(kind); }, request);
}

int picture_samples(const PictureRequest& request, int passes) {
  const auto* render = std::get_if<RenderRequest>(&request);
  return render != nullptr ? sample_count(*render, passes) : passes;
}

bool is_3d(const PictureRequest& request) {
  return gives_depths(request) || std::holds_alternative<DifferenceRequest<RenderRequest>>(request);
}

bool gives_depths(const PictureRequest& request) { return std::holds_alternative<RenderRequest>(request); }

PictureRequest coarsened(PictureRequest request, glm::ivec2 size) {
  std::visit([&](auto& kind) { shrink(kind, size); }, request);
  return request;
}

void prepare_picture(Engine& engine, const PictureRequest& request, const std::stop_token& stop) {
  std::visit([&](const auto& kind) { prepare(engine, kind, stop); }, request);
}

Drawn draw_rows(Engine& engine, const PictureRequest& request, int rows, Film& film, Target target,
                const std::stop_token& stop) {
  return std::visit([&](const auto& kind) { return draw(engine, kind, rows, film, target, stop); }, request);
}

}  // namespace voxloupe
