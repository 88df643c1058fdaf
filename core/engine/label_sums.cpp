#include "core/engine/label_sums.hpp"

#include "core/engine/frame_resources.hpp"
#include "core/engine/memory_plan.hpp"
#include "core/kernel/job.hpp"

namespace voxloupe {
namespace {

bool is_exact_in_a_texture(const Layer& layer, bool as_labels) {
  const VoxelLayout& layout = layer.volume.layout;
  if (mode_in_effect(layer) != ChannelMode::Single || greatest(layout.dims) > LabelSumsJob::kLongestSide) return false;
  if (as_labels && layer.volume.scale != ValueScale{}) return false;
  return size_of(layout.type) <= 2 || layout.type == ScalarType::F32 || (as_labels && is_integer(layout.type));
}

/// Returns why it could not. A launch lasts until its rows have ended, so that each gets only a slab of them.
unsigned run_in_slabs(FrameResources& resources, LabelSumsJob job, const Progress& progress) {
  constexpr std::size_t kVoxelsPerLaunch = 1 << 25;
  const Box box = job.box;
  const int depth = int(std::max<std::size_t>(kVoxelsPerLaunch / voxel_count({box.size().x, box.size().y, 1}), 4));
  job.failure = resources.scratch<unsigned>(1);
  resources.backend().fill(job.failure, 0, sizeof(unsigned));
  for (; job.box.begin.z < box.end.z; job.box.begin.z += depth) {
    progress.report(double(job.box.begin.z - box.begin.z) / box.size().z);
    job.extent = {box.size().y, std::min(depth, box.end.z - job.box.begin.z), 1};
    resources.backend().run({job}, progress.stop);
    if (const unsigned failure = resources.download(job.failure, 1)[0]) return failure;
  }
  return LabelSumsJob::kNone;
}

std::optional<LabelSumsMap> sum_in_a_table(FrameResources& resources, LabelSumsJob job, const Progress& progress) {
  constexpr unsigned kMostEntries = 1 << 21;
  for (unsigned entries = 1 << 12; entries <= kMostEntries; entries *= 8) {
    const Buffer table = resources.allocate(entries * sizeof(SharedSums));
    resources.backend().fill(table.get(), 0, entries * sizeof(SharedSums));
    job.table = contents<SharedSums>(table);
    job.table_mask = entries - 1;
    const unsigned failure = run_in_slabs(resources, job, progress);
    if (failure == LabelSumsJob::kInexactLabel) break;
    if (failure == LabelSumsJob::kTableIsFull) continue;
    LabelSumsMap sums;
    for (const SharedSums& entry : resources.download(job.table, entries)) {
      if (entry.label != 0) sums[entry.sums().label] = entry.sums();
    }
    return sums;
  }
  return std::nullopt;
}

}  // namespace

std::optional<LabelSumsMap> sum_textures(Engine& engine, const RegionQuery& query, const Layer& values,
                                         const std::optional<Layer>& labels, Uploads uploads,
                                         const Progress& progress) {
  // Hidden labels are counted too.
  Layer all_values = values;
  Layer all_labels = labels.value_or(values);
  all_values.shown_labels = all_labels.shown_labels = {};
  if (!is_exact_in_a_texture(all_values, false) || (labels && !is_exact_in_a_texture(all_labels, true))) return {};
  if (!engine.residency().has_texels(all_values) || !engine.residency().has_texels(all_labels)) {
    if (uploads == Uploads::Never || !MemoryPlan(engine, {&all_values, &all_labels}, Filter::Point).holds_all())
      return {};
  }
  LabelSumsJob job{
      .region = query.placed_region(), .scale = values.volume.scale, .above = query.above.value_or(HUGE_VAL)};
  job.box = job.region.bounds();
  if (!values.volume.layout.holds(job.box)) return LabelSumsMap{};
  try {
    FrameResources resources(engine, {progress.stop});
    const Field value_field = resources.field(all_values, {Filter::Point}).field;
    const Field label_field = resources.field(all_labels, {Filter::Point}).field;
    job.values = value_field.texture;
    job.channel = value_field.channel;
    job.has_labels = labels.has_value();
    job.labels = label_field.texture;
    job.label_channel = label_field.channel;
    job.placement = {all_labels.volume, values.volume};
    return sum_in_a_table(resources, job, progress);
  } catch (const OutOfMemory&) {
    return std::nullopt;
  }
}

}  // namespace voxloupe
