#include "core/engine/march_quality.hpp"

#include <algorithm>
#include <span>

#include "core/engine/map_updates.hpp"
#include "core/kernel/job.hpp"

namespace voxloupe {
namespace {

// With less opacity than this among a heading's probes, they tell too little.
constexpr double kLeastProbedOpacity = 4;
// The root mean square error allowed, as a share of full brightness: 44.4 dB.
constexpr double kAllowedError = 0.006;
// Double steps could pass over a thin feature, and so are only for transfer functions in which no one sample matters.
constexpr float kFaintSample = 0.012F;

/// A MarchQuality::run_weight, and about how many normals a value then takes.
struct RunChoice {
  float weight;
  double normals;
};
constexpr std::array<RunChoice, 5> kRuns{{{0, 1}, {0.004F, 0.6}, {0.009F, 0.48}, {0.015F, 0.4}, {0.06F, 0.3}}};

/// Normals are stored where those of all channels take at most twice the voxels' memory, and the GPU can spare it.
std::shared_ptr<const Texture> stored_normals(FrameResources& resources, const PreparedLayer& layer) {
  const Field& field = layer.march.field;
  const VoxelLayout& voxels = layer.texture->texture->layout();
  const auto normals =
      resources.hold(layer.texture->normals.get({field.mode, field.channel, field.slope, field.intercept}, [&] {
        auto made = std::make_shared<StoredNormals>();
        Backend& backend = resources.backend();
        const VoxelLayout layout{voxels.dims, ScalarType::I8, 4};
        const int sharers = field.mode == ChannelMode::Single ? field.channels : 1;
        if (backend.kind() == BackendChoice::Cuda && layout.frame_bytes() <= 2 * voxels.frame_bytes() / sharers &&
            backend.can_spare(layout.frame_bytes())) {
          made->texture = resources.residency().with_room([&] { return backend.create_texture(layout); });
        }
        return made;
      }));
  if (!normals->texture) return nullptr;
  const std::scoped_lock lock(normals->mutex);
  update_map(resources, *layer.texture, voxels.dims, 1, normals->version, [&](glm::ivec3 extent, const MapPart& part) {
    resources.backend().run({NormalJob{extent, part, field, resources.field(normals->texture, {}).texture}});
  });
  return normals->texture;
}

/// The qualities that are worth measuring, with costs in linear fetches for each sample. The first saves nothing.
std::vector<MeasuredQuality> candidates(const PreparedLayer& layer, bool shaded, bool stored, bool on_gpu) {
  const Filter filter = layer.march.field.filter;
  const double value = fetches_per_sample(layer.march);
  struct Source {
    Normals normals;
    double cost;
    std::size_t runs;  // how many of kRuns are tried
  };
  // On the CPU, the six trilinear fetches share their addresses.
  const bool trilinear = shaded && filter != Filter::Point && (filter != Filter::Linear || !on_gpu);
  std::vector<Source> sources{{Normals::None, 0, 1}};
  if (shaded) sources = {{Normals::Filtered, 6 * value, trilinear ? 1 : kRuns.size()}};
  if (trilinear) sources.push_back({Normals::Trilinear, 4.0 * layer.march.channels_read(), kRuns.size()});
  if (stored) sources.push_back({Normals::Stored, 1.5, kRuns.size()});
  std::vector<MeasuredQuality> found;
  for (int stride = 1; stride <= (layer.densest <= kFaintSample ? 2 : 1); ++stride) {
    for (const auto& [normals, cost, runs] : sources) {
      for (const RunChoice& run : std::span(kRuns).first(runs)) {
        found.push_back({{normals, stride == 2, run.weight}, (value + 1 + (cost + 1) * run.normals) / stride});
      }
    }
  }
  return found;
}

/// The squared error of an opaque pixel, for the heading where it is worst. Along a ray, the probes' errors add up:
/// their mean as it is, and the rest by squares.
double pixel_error(std::span<const ProbeErrors> columns) {
  double worst = 0;
  for (int heading = 0; heading < ProbeJob::kHeadings; ++heading) {
    double opacity = 0;
    glm::dvec3 sum(0);
    double squares = 0;
    for (std::size_t i = heading; i < columns.size(); i += ProbeJob::kHeadings) {
      opacity += columns[i].opacity;
      sum += columns[i].sum;
      squares += columns[i].squares;
    }
    if (opacity < kLeastProbedOpacity) return HUGE_VAL;
    worst = std::max(worst, (squares + glm::dot(sum, sum) / opacity) / opacity / 3);
  }
  return worst;
}

/// An atlas is probed as a texture of its own, in the slots that rays use. Its other levels may be far rougher.
void probe_slots(FrameResources& resources, ProbeJob& job, const AtlasSlots& slots) {
  MarchLayer& layer = job.scene.layers[0];
  layer.box.size = layer.field.texture.size;
  layer.bricks = nullptr;
  job.slot_count = int(slots.in_use.size());
  job.slots = contents<Box>(resources.upload(slots.in_use));
  job.slot_size = slots.size;
  // A leap may reach past its slot's faces, and so pass over what hides the next slot's inside.
  job.lead_in = std::min(job.lead_in, std::min({job.slot_size.x, job.slot_size.y, job.slot_size.z}) / 2 / layer.step);
}

void measure(FrameResources& resources, const MarchScene& scene, const MarchLayer& layer, PreparedTexture& texture,
             std::vector<MeasuredQuality>& qualities) {
  constexpr int kColumns = 64 * ProbeJob::kHeadings;
  constexpr int kMostProbes = 16384;
  const int count = int(qualities.size());
  const Backend& backend = resources.backend();
  const std::size_t bytes_each = count * sizeof(glm::vec4);
  const bool takes_all = backend.kind() == BackendChoice::Cuda && backend.can_spare(kMostProbes * bytes_each);
  const int probes = takes_all ? kMostProbes : kMostProbes / 4;
  const Buffer colors = resources.allocate(probes * bytes_each);
  ProbeJob job{.extent = {probes, 1, 1},
               .scene_from_texel = glm::inverse(layer.box.from_scene),
               .lead_in = scene.cropped || scene.cut ? ProbeJob::kSamples : ProbeJob::kLongestLeadIn,
               .quality_count = count,
               .colors = contents<glm::vec4>(colors),
               .scene = {.step = scene.step, .light = scene.light, .layer_count = 1, .layers = {layer}}};
  std::vector<MarchQuality> listed(count);
  std::ranges::transform(qualities, listed.begin(), &MeasuredQuality::quality);
  job.qualities = contents<MarchQuality>(resources.upload(listed));
  if (texture.slots) probe_slots(resources, job, *texture.slots);
  const std::scoped_lock lock(texture.writing);
  resources.backend().run({job});
  const ProbeErrorsJob sums{{kColumns, count, 1}, probes, job.colors, resources.scratch<ProbeErrors>(kColumns * count)};
  resources.backend().run({sums});
  const std::vector<ProbeErrors> errors = resources.download(sums.errors, kColumns * count);
  for (int i = 1; i < count; ++i) qualities[i].error = pixel_error(std::span(errors).subspan(i * kColumns, kColumns));
}

bool is_medium(const PreparedLayer& layer) { return layer.march.mode == RenderMode::Dvr && !layer.march.labelled(); }

}  // namespace

void choose_qualities(FrameResources& resources, MarchScene& scene, const std::vector<PreparedLayer>& layers) {
  // Layers that cover each other share a pixel's opacity, and so its error. The errors of those that add, add by
  // squares.
  const auto adding = std::ranges::count_if(
      std::span(layers).subspan(1), [](const PreparedLayer& layer) { return layer.march.paint.blend == Blend::Add; });
  const double allowed = kAllowedError * kAllowedError / double(adding + 1);
  for (int i = 0; i < scene.layer_count; ++i) {
    const PreparedLayer& layer = layers[i];
    const std::optional<AtlasSlots>& slots = layer.texture->slots;
    if (!is_medium(layer) || (slots && slots->in_use.empty())) continue;
    MarchLayer& march = scene.layers[i];
    const bool shaded = scene.qualities[i].normals != Normals::None;
    const std::shared_ptr<const Texture> normals = shaded ? stored_normals(resources, layer) : nullptr;
    if (normals) march.normals = clamped_object(resources, normals, march.field.filter);
    const Paint& paint = march.paint;
    const QualityKey key{
        .table = layer.table,
        .light = scene.light,
        .texel_from_scene = march.box.from_scene,
        .filter = march.field.filter,
        .has_edges = march.has_edges,
        .boundary_scale = march.boundary_scale,
        .stored_normals = normals != nullptr,
        .opened = scene.cropped || scene.cut,
        .atlas_use = slots ? slots->use : AtlasUse{},
        .color_window = march.colored() ? glm::vec3(paint.low, paint.inverse_width, paint.inverted) : glm::vec3(0)};
    const auto measured = layer.ranges->qualities.get(key, [&] {
      auto made = std::make_shared<std::vector<MeasuredQuality>>(
          candidates(layer, shaded, normals != nullptr, resources.backend().kind() == BackendChoice::Cuda));
      if (made->size() > 1) measure(resources, scene, march, *layer.texture, *made);
      return made;
    });
    scene.qualities[i] = std::ranges::min(*measured, {}, [&](const MeasuredQuality& each) {
                           return each.error < allowed ? each.cost : HUGE_VAL;
                         }).quality;
  }
}

}  // namespace voxloupe
