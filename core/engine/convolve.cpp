#include "core/engine/convolve.hpp"

#include "core/kernel/job.hpp"

namespace voxloupe {

std::shared_ptr<Texture> create_result(FrameResources& resources, const VoxelLayout& layout, TextureView& view) {
  auto texture = resources.residency().with_room([&] { return resources.backend().create_texture(layout); });
  view = resources.field(texture, {}).texture;
  return texture;
}

std::shared_ptr<Texture> convolve(FrameResources& resources, const Field& field, const std::vector<float>& weights,
                                  const std::stop_token& stop) {
  std::vector<float> padded(ConvolveJob::kRun - 1);
  padded.insert(padded.end(), weights.begin(), weights.end());
  padded.resize(padded.size() + ConvolveJob::kRun - 1);
  ConvolveJob job{
      .field = field, .radius = int(weights.size() / 2), .weights = contents<float>(resources.upload(padded))};

  const VoxelLayout layout{field.texture.size, ScalarType::F32, field.texture.channels};
  TextureView views[2];
  auto result = create_result(resources, layout, views[0]);
  create_result(resources, layout, views[1]);
  for (job.axis = 0; job.axis < 3; ++job.axis) {
    job.out = views[job.axis % 2];
    job.extent = layout.dims;
    job.extent[job.axis] = (job.extent[job.axis] + ConvolveJob::kRun - 1) / ConvolveJob::kRun;
    resources.backend().run({job}, stop);
    job.field = {.texture = job.out, .slope = 1, .border = field.border * field.slope + field.intercept};
    job.field.texture.address = field.texture.address;
  }
  return result;
}

std::shared_ptr<const Texture> spline_coefficients(Engine& engine, std::shared_ptr<const Texture> texture,
                                                   const Sampler& edges) {
  FrameResources resources(engine);
  const VoxelLayout layout = texture->layout();
  Field field = resources.field(std::move(texture), edges);
  if (!is_integer(layout.type)) {
    InpaintJob job{.extent = layout.dims, .field = field};
    auto finite = create_result(resources, {layout.dims, ScalarType::F32, layout.channels}, job.out);
    resources.backend().run({job});
    field = resources.field(std::move(finite), edges);
  }
  return convolve(resources, field, prefilter_weights());
}

}  // namespace voxloupe
