#include "core/engine/vector_overlay.hpp"

#include <algorithm>

#include "core/engine/own_voxels.hpp"
#include "core/engine/slice_job.hpp"

namespace voxloupe {
namespace {

constexpr double kFlowCell = 3;  // between samples, in pixels at a line width of 1

/// Lines with soft edges. Where they cross, the one that covers a pixel more counts.
class LineRaster {
 public:
  LineRaster(glm::ivec2 size, double line_width)
      : size_(size), radius_(0.6 * line_width), rim_(0.9 * line_width), coverage_(voxel_count({size, 1})) {}

  void add(const Polyline& line) {
    for (std::size_t i = 1; i < line.size(); ++i) add(line[i - 1], line[i]);
  }

  const std::vector<LineCoverage>& coverage() const { return coverage_; }

 private:
  void add(glm::dvec2 from, glm::dvec2 to) {
    const double reach = radius_ + rim_ + 0.5;
    const glm::ivec2 low = glm::max(glm::min(from, to) - reach, 0.0);
    const glm::ivec2 end = glm::min(glm::ivec2(glm::ceil(glm::max(from, to) + reach)), size_);
    const glm::dvec2 span = to - from;
    const glm::dvec2 along = span / std::max(glm::dot(span, span), 1e-12);
    const auto level = [](double share) { return std::uint8_t(255 * std::clamp(share, 0.0, 1.0)); };
    for (int y = low.y; y < end.y; ++y) {
      for (int x = low.x; x < end.x; ++x) {
        const glm::dvec2 offset = glm::dvec2(x, y) + 0.5 - from;
        const double outside = glm::length(offset - span * std::clamp(glm::dot(offset, along), 0.0, 1.0)) - radius_;
        LineCoverage& pixel = coverage_[std::size_t(y) * size_.x + x];
        pixel = {std::max(pixel.line, level(0.5 - outside)), std::max(pixel.rim, level(0.5 + rim_ - outside))};
      }
    }
  }

  glm::ivec2 size_;
  double radius_;
  double rim_;
  std::vector<LineCoverage> coverage_;
};

void add_arrows(LineRaster& raster, const PlaneFlow& flow, double spacing) {
  for (const Polyline& shaft : place_arrows(flow, spacing)) {
    raster.add(shaft);
    raster.add(arrowhead(shaft[0], shaft[1], std::min(glm::distance(shaft[0], shaft[1]) * 0.45, spacing / 4)));
  }
}

void add_streamlines(LineRaster& raster, const PlaneFlow& flow, double spacing) {
  constexpr std::size_t kPointsPerHead = 56;
  for (const Polyline& line : trace_streamlines(flow, spacing)) {
    raster.add(line);
    for (std::size_t i = std::max<std::size_t>(line.size() / 2 % kPointsPerHead, 1); i < line.size();
         i += kPointsPerHead) {
      raster.add(arrowhead(line[i - 1], line[i], spacing / 4));
    }
  }
}

}  // namespace

PlaneFlow sample_flow(FrameResources& resources, SliceRequest request, Layer layer) {
  PlaneFlow flow{request.size, glm::ceil(glm::dvec2(request.size) / (kFlowCell * std::max(request.line_width, 1.0F)))};

  // A vector's part in the plane is the least-squares mix of the plane's two steps.
  const Scene& scene = request.scene;
  const SlicePlane world =
      transform_plane(world_from_space(scene.layers.front().volume, scene.sampler.space), request.plane);
  const glm::dmat2x3 steps(world.x_delta, world.y_delta);
  glm::dmat3 directions(layer.volume.geometry.world_from_voxel);
  for (int axis = 0; axis < 3; ++axis) directions[axis] = glm::normalize(directions[axis]);
  const glm::dmat3x2 in_picture =
      glm::inverse(glm::transpose(steps) * steps) * glm::transpose(steps) * directions * glm::length(world.x_delta);

  request.plane.x_delta *= flow.picture.x / flow.size.x;
  request.plane.y_delta *= flow.picture.y / flow.size.y;
  request.size = flow.size;
  request.slab = {};
  layer.channels = {};
  ValuesJob job = make_values_job(resources, request, layer);
  flow.vectors.resize(voxel_count(job.extent));
  job.values = resources.scratch<float>(flow.vectors.size() * job.count);
  run_sampling(resources, job);
  const std::vector<float> values = resources.download(job.values, flow.vectors.size() * job.count);
  for (std::size_t i = 0; i < flow.vectors.size(); ++i) {
    const float* vector = &values[i * job.count];
    flow.vectors[i] = in_picture * glm::dvec3(vector[0], vector[1], job.count > 2 ? vector[2] : 0);
  }
  return flow;
}

void draw_vectors(FrameResources& resources, const SliceRequest& request, std::uint32_t* pixels) {
  std::optional<LineRaster> raster;
  for (const Layer& layer : request.scene.layers) {
    const bool has_vectors = layer.style == LayerStyle::Image && layer.volume.layout.channels > 1;
    if (!layer.visible || !has_vectors || layer.vectors == VectorStyle::None) continue;
    if (!raster) raster.emplace(request.size, request.line_width);
    (layer.vectors == VectorStyle::Arrows ? add_arrows : add_streamlines)(
        *raster, sample_flow(resources, request, layer), std::max(layer.vector_spacing * request.line_width, 4.0));
  }
  if (!raster) return;
  const Buffer coverage = resources.upload(raster->coverage());
  resources.backend().run({LineOverlayJob{{request.size, 1}, contents<LineCoverage>(coverage), pixels}},
                          resources.stop());
}

}  // namespace voxloupe
