#include "core/engine/pace.hpp"

#include "core/engine/convolve.hpp"
#include "core/kernel/job.hpp"

namespace voxloupe {
namespace {

// With less opacity than this among a heading's probes, they tell too little.
constexpr double kLeastProbedOpacity = 4;
// The root mean square error allowed, as a share of full brightness: 46 dB.
constexpr double kAllowedError = 0.005;

/// The squared error of an opaque pixel, for the heading where it is worst. Along a ray, the batches' errors add up:
/// their mean as it is, and the rest by squares.
double pixel_error(const std::vector<PaceProbe>& probes, int pace) {
  double worst = 0;
  for (int heading = 0; heading < PaceProbeJob::kHeadings; ++heading) {
    double opacity = 0;
    glm::dvec3 sum(0);
    double squares = 0;
    for (std::size_t i = heading; i < probes.size(); i += PaceProbeJob::kHeadings) {
      const glm::vec3 error = probes[i].errors[pace];
      opacity += probes[i].opacity;
      sum += error;
      squares += glm::dot(error, error);
    }
    if (opacity < kLeastProbedOpacity) return HUGE_VAL;
    worst = std::max(worst, (squares + glm::dot(sum, sum) / opacity) / opacity / 3);
  }
  return worst;
}

/// Normals are stored where they take at most twice the voxels' memory, and half of what the GPU has to spare.
std::shared_ptr<const Texture> stored_normals(Binder& binder, const PreparedLayer& layer) {
  return *layer.texture->normals.get({}, [&] {
    auto normals = std::make_shared<std::shared_ptr<const Texture>>();
    const VoxelLayout& voxels = layer.texture->texture->layout();
    const VoxelLayout layout{voxels.dims, ScalarType::I8, 4};
    const Backend& backend = binder.backend();
    if (backend.kind() == BackendChoice::Cuda &&
        layout.frame_bytes() <= std::min(2 * voxels.frame_bytes(), backend.spare_memory() / 2)) {
      NormalJob job{layout.dims, layer.march.field.texture};
      *normals = create_result(binder, layout, job.out);
      binder.backend().run({job});
    }
    return normals;
  });
}

}  // namespace

int choose_pace(Binder& binder, MarchScene& scene, const PreparedLayer& layer) {
  const bool faint = layer.densest <= kFaintSample;
  if (!scene.shaded && !faint) return kUnlitPace;
  const std::shared_ptr<const Texture> normals = scene.shaded ? stored_normals(binder, layer) : nullptr;
  if (normals) scene.normals = binder.field(normals, {}).texture;
  const glm::mat3 from_scene = layer.march.box.from_scene;
  return *layer.ranges->paces.get({layer.table, scene.light, from_scene}, [&] {
    const int count = binder.backend().kind() == BackendChoice::Cuda ? 16384 : 4096;
    PaceProbeJob job{{count, 1, 1}, scene, glm::inverse(from_scene), binder.scratch<PaceProbe>(count)};
    job.scene.cropped = job.scene.cut = false;
    binder.backend().run({job});
    const std::vector<PaceProbe> probes = binder.download(job.probes, count);
    const auto allowed = [&](int index) {
      const Pace pace = pace_at(index);
      return (faint || !pace.needs_faint_samples()) && (normals || !pace.stored) &&
             pixel_error(probes, index) < kAllowedError * kAllowedError;
    };
    const int exact = scene.shaded ? 0 : kUnlitPace;
    int chosen = kPaceCount - 1;
    while (chosen > exact && !allowed(chosen)) --chosen;
    return std::make_shared<int>(chosen);
  });
}

}  // namespace voxloupe
