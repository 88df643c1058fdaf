#include "core/engine/scene_bricks.hpp"

#include <tbb/task_arena.h>

#include <algorithm>

namespace voxloupe {
namespace {

/// Each such step about halves the bricks that a view needs.
const double kCoarseningStep = std::cbrt(2.0);

/// The bricks of so many of a preview's frames are not evicted, since two panes may take turns.
constexpr int kKeptFrames = 2;

AtlasKey atlas_key(const Backend& backend, const Layer& layer, const RenderRequest& request, const MemoryPlan& plan,
                   double unit) {
  constexpr double kWidestApron = 11;
  const Field field = describe_field(backend, layer, marching_sampler(layer, request.scene.sampler));
  AtlasKey key{.texture = texture_key(backend, layer),
               .spacing = layer.volume.geometry.spacing(),
               .picks = layer.style != LayerStyle::Image,
               .address = field.texture.address,
               .border = field.texture.border,
               .draft = plan.is_whole(layer),
               .tries_large_bricks = backend.kind() == BackendChoice::Cuda && !layer.volume.source->is_remote()};
  std::ranges::replace(key.address, Address::None, Address::Clamp);
  key.spline = field.filter == Filter::Cubic && !key.draft;
  // An isosurface is sought up to a step before a brick, and a gradient's taps reach a voxel and a half from there.
  const double step = request.style.step * std::max(1.0, unit / layer.volume.geometry.smallest_spacing());
  key.apron = int(std::min(std::ceil(1.499 + step), kWidestApron)) + int(key.spline);
  key.bytes = key.draft ? plan.draft_bytes() : plan.atlas_bytes() / (request.scene.twinned ? 2 : 1);
  return key;
}

}  // namespace

SceneBricks::SceneBricks(Engine& engine, const RenderRequest& request, const MemoryPlan& plan, Atlases atlases)
    : engine_(engine), request_(request) {
  const std::vector<const Layer*> layers = visible_layers(request.scene);
  const auto is_streamed = [&](const Layer* layer) {
    return !plan.is_whole(*layer) || (request.preview && plan.is_slow(*layer));
  };
  for (const Layer* layer : layers) {
    if (!is_streamed(layer)) continue;
    viewpoint_ = place_viewpoint(request);
    const AtlasKey key = atlas_key(engine.backend(), *layer, request, plan, viewpoint_.space.unit);
    if (std::ranges::count(parts_, key, &Part::key) > 0) continue;
    const glm::dmat4 texel_from_scene =
        texel_from_space(layer->volume, Space::World) * viewpoint_.space.world_from_scene();
    parts_.push_back({key,
                      {layer->volume, key},
                      transform_point(texel_from_scene, viewpoint_.camera.eye),
                      engine.residency().find(key)});
  }
  if (atlases == Atlases::Found) std::erase_if(parts_, [](const Part& part) { return !part.atlas; });
  // Those that are there are pinned before any is made.
  for (Part& part : parts_) {
    if (atlases == Atlases::Made) part.atlas = engine.residency().atlas(part.source, part.key);
  }
}

bool SceneBricks::streams(const Layer& layer) const {
  return std::ranges::any_of(
      parts_, [&](const Part& part) { return part.key.texture == texture_key(engine_.backend(), layer); });
}

void SceneBricks::bind(const Part& part, const Band& band, std::uint8_t* flags, FrameResources& resources) const {
  BrickAtlas& atlas = *part.atlas;
  BrickTable table = part.source.table(viewpoint_.space.unit);
  table.atlas = resources.field(atlas.texture()->texture, {}).texture;
  table.geometry.eye = part.eye;
  const double pixel = glm::length(make_ray_grid(request_, viewpoint_, 0).right) / request_.pixel_size;
  const double coarsening = request_.preview ? atlas.coarsening : band.coarsening;
  for (int i = 0; band.is_final && i + 1 < table.level_count; ++i) table.levels[i].comes_first = false;
  (viewpoint_.camera.orthographic ? table.geometry.least_pixel : table.geometry.pixel_per_distance) =
      float(pixel * coarsening);
  resources.stream({part.key, atlas.texture(), atlas.spline(), atlas.publish(table, flags)});
}

Detail SceneBricks::learn(Part& part, const Band& band, const std::uint8_t* flags) const {
  BrickAtlas::Feedback feedback = part.atlas->collect(flags);
  Detail detail{.streamed = true, .short_of_memory = (request_.preview ? part.atlas->coarsening : band.coarsening) > 1};
  for (const int level : feedback.levels) detail.add_level(part.source.describe(level));
  part.missing = std::move(feedback.requests);
  if (request_.preview && band.asks) {
    BrickQueue& queue = part.atlas->queue;
    queue.want(part.missing, band.begins_frame, part.eye);
    std::erase_if(part.missing, [&](BrickKey key) {
      const std::string failure = queue.failure_of(key);
      if (!failure.empty()) detail.add_damage(part.source.world_from_brick(key), failure);
      return !failure.empty();
    });
  }
  detail.missing_bricks = part.missing.size();
  detail.settled = part.missing.empty();
  return detail;
}

Detail SceneBricks::draw(const Band& band, const std::function<void(FrameResources&)>& work) {
  const std::scoped_lock lock(engine_.residency().bricks_mutex());
  FrameResources resources(engine_);
  // The flags of all atlases lie together, since each download costs a wait.
  std::vector<std::size_t> starts{0};
  for (const Part& part : parts_) starts.push_back(starts.back() + part.atlas->flag_count());
  auto* flags = resources.scratch<std::uint8_t>(starts.back());
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    if (band.begins_frame) parts_[i].atlas->next_frame();
    bind(parts_[i], band, flags + starts[i], resources);
  }
  work(resources);
  const std::vector<std::uint8_t> reported = resources.download(flags, starts.back());
  Detail detail;
  for (std::size_t i = 0; i < parts_.size(); ++i) detail.merge(learn(parts_[i], band, &reported[starts[i]]));
  return detail;
}

bool SceneBricks::load_missing(const std::stop_token& stop) {
  for (Part& part : parts_) {
    part.source.sort(part.missing, part.eye);
    for (std::span<const BrickKey> left = part.missing; !left.empty();) {
      const std::span batch = left.first(part.source.batch_size(left));
      part.source.prefetch(left, batch.size());
      const std::size_t loaded =
          part.atlas->load(part.source, batch, 1, false, engine_.residency().bricks_mutex(), stop).size();
      if (loaded == 0) return false;
      left = left.subspan(loaded);
    }
  }
  return true;
}

bool SceneBricks::has_moved() {
  const std::scoped_lock lock(engine_.residency().bricks_mutex());
  bool moved = false;
  for (const Part& part : parts_) moved |= std::exchange(part.atlas->last_eye, part.eye) != part.eye;
  return moved;
}

void SceneBricks::load_first(const std::stop_token& stop) {
  for (const Part& part : parts_) {
    if (part.atlas->has_been_shown.exchange(true)) continue;
    part.atlas->load(part.source, part.source.first_bricks(), kKeptFrames, true, engine_.residency().bricks_mutex(),
                     stop);
  }
}

bool SceneBricks::refine_if_room() {
  const std::scoped_lock lock(engine_.residency().bricks_mutex());
  bool refines = false;
  for (const Part& part : parts_) {
    BrickAtlas& atlas = *part.atlas;
    if (atlas.coarsening == 1) continue;
    // A view that has once been too much is tried again only when it needs far less than it did after that.
    const int used = atlas.used_slots();
    if (atlas.settled_slots == 0) atlas.settled_slots = used;
    if (used >= 0.6 * atlas.settled_slots) continue;
    atlas.coarsening = atlas.coarsening < 1.1 * kCoarseningStep ? 1 : atlas.coarsening / kCoarseningStep;
    refines = true;
  }
  return refines;
}

void SceneBricks::load_wanted(bool retries, const std::stop_token& stop) {
  constexpr double kLongestSilence = 60;  // milliseconds
  const int cores = tbb::this_task_arena::max_concurrency();
  for (const Part& part : parts_) {
    BrickAtlas& atlas = *part.atlas;
    std::mutex& mutex = engine_.residency().bricks_mutex();
    const auto load = [&](std::span<const BrickKey> batch) {
      BrickQueue::Outcomes outcomes = atlas.load(part.source, batch, kKeptFrames, true, mutex, stop);
      if (!outcomes.empty()) return outcomes;
      const std::scoped_lock lock(mutex);
      atlas.coarsening *= kCoarseningStep;
      atlas.settled_slots = 0;
      atlas.queue.want({}, true, part.eye);
      atlas.next_frame();
      return outcomes;
    };
    if (retries) atlas.queue.retry_failures();
    const auto start = Clock::now();
    // While the camera moves, the window, its frames and the display server need cores too.
    tbb::task_arena(atlas.queue.eye_has_moved() ? cores - cores / 4 : cores).execute([&] {
      while (atlas.queue.load_batch(part.source, load) && milliseconds_since(start) < kLongestSilence) continue;
    });
  }
}

}  // namespace voxloupe
