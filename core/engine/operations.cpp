#include "core/engine/operations.hpp"

#include <numeric>

#include "core/engine/convolve.hpp"
#include "core/engine/slice.hpp"
#include "core/engine/subtraction.hpp"
#include "core/kernel/job.hpp"
#include "core/scene/shown_values.hpp"
#include "core/volume/memory_source.hpp"
#include "core/volume/reduced.hpp"

namespace voxloupe {
namespace {

Layer as_image(Layer layer) {
  layer.style = LayerStyle::Image;
  return layer;
}

/// Carries out each kind of Operation on one layer.
class Operator {
 public:
  Operator(Engine& engine, const Layer& source, const Sampler& sampler, std::stop_token stop)
      : engine_(engine),
        resources_(engine, {stop}),
        source_(as_image(source)),
        sampler_(sampler),
        stop_(std::move(stop)) {
    sampler_.space = Space::World;
  }

  template <class Separable>
    requires requires(const Separable& kind) { kind.weights(); }
  Volume operator()(const Separable& filter) {
    const std::vector<double> weights = filter.weights();
    const double total = std::reduce(weights.begin(), weights.end());
    std::vector<float> shares(weights.size());
    std::ranges::transform(weights, shares.begin(), [&](double weight) { return float(weight / total); });
    return like_source(
        resident_volume(resources_.backend(), convolve(resources_, input(), shares, stop_), value_count(source_)));
  }

  template <VoxelRule Rule>
  Volume operator()(const Rule& rule) {
    const glm::dmat3 steps(source_.volume.geometry.world_from_voxel);
    constexpr int kChannels = Rule::kAbout.vector_result;
    return run(RuleJob<Rule>{{.field = kChannels > 0 ? vectors() : input()}, rule, glm::inverse(steps)},
               ScalarType::F32, kChannels);
  }

  Volume operator()(const Materials& materials) {
    if (materials.levels.empty() || materials.levels.size() > 255) fail("materials need from 1 to 255 levels");
    const std::vector<float> levels(materials.levels.begin(), materials.levels.end());
    return run(MaterialJob{{.field = input()}, contents<float>(resources_.upload(levels)), int(levels.size())},
               ScalarType::U8);
  }

  Volume operator()(const Subtract& subtract) {
    const Layer other = as_image(subtract.other);
    const Volume& own = source_.volume;
    if (value_count(other) != 1 && value_count(other) != value_count(source_)) {
      fail("{} has {} channels, and cannot be taken from the {} of {}", other.volume.name, value_count(other),
           value_count(source_), own.name);
    }
    if (subtracts_exactly(source_, other)) return like_source(exact_difference(source_, other, {stop_}));
    const glm::dmat4 world_from_texel = own.geometry.world_from_texel();
    return run(SubtractJob{{.field = input()},
                           resources_.field(other, sampler_).field,
                           value_count(other) == 1 && own.channel_kind != ChannelKind::Complex,
                           share_grid(own, other.volume),
                           field_from_space(other.volume, own, sampler_) * world_from_texel},
               ScalarType::F32);
  }

  Volume operator()(const Crop& crop) {
    const Volume& own = source_.volume;
    const Box& box = crop.box;
    if (!own.layout.holds(box)) {
      fail("{}: {} is empty, or not inside its {} x {} x {} voxels", own.name, describe(crop), own.layout.dims.x,
           own.layout.dims.y, own.layout.dims.z);
    }
    const bool held_as_it_is = texture_layout(own.layout).type == own.layout.type && own.layout.channels <= 4;
    const bool paged = MemoryPlan(engine_, {&source_}, Filter::Point).is_paged(source_);
    const auto read_box = [&] { return in_memory(one_frame(reduced(own, {box}), source_.frame), {stop_}); };
    if (!reduces() && (paged || !held_as_it_is)) return read_box();
    if (paged && box != own.layout.box()) {
      // Only the box goes into a texture, where its channels are combined.
      source_.volume = read_box();
      source_.frame = 0;
      return (*this)(Crop{source_.volume.layout.box()});
    }
    const Field field = input();
    Volume result = run(CropJob{{box.size(), field}, box.begin}, field.texture.type);
    if (!reduces()) result.scale = own.scale;
    result.geometry.world_from_voxel[3] = own.geometry.world_from_voxel * glm::dvec4(box.begin, 1);
    return result;
  }

 private:
  bool reduces() const {
    const ChannelMode mode = source_.channels.mode;
    return value_count(source_) < source_.volume.layout.channels || mode == ChannelMode::Magnitude ||
           mode == ChannelMode::Phase;
  }

  /// The source as a field whose channels are all wanted.
  Field input() {
    if (value_count(source_) > 4) fail("{}: operations take at most four channels; choose one", source_.volume.name);
    Sampler edges = sampler_;
    edges.filter = Filter::Point;
    const Field field = resources_.field(source_, edges).field;
    if (!reduces()) return field;
    ReduceJob job{{field.texture.size, field}};
    auto combined = create_result(resources_, {job.extent, ScalarType::F32, 1}, job.out);
    resources_.backend().run({job}, stop_);
    return resources_.field(std::move(combined), edges);
  }

  /// The source's first channels, however its layer shows them.
  Field vectors() {
    if (source_.volume.layout.channels < 2) {
      fail(
          "{} has one value for each voxel, and vectors need two or three channels; --axes or --components says where "
          "a file has them",
          source_.volume.name);
    }
    source_.channels = {};
    Sampler edges = sampler_;
    edges.filter = Filter::Point;
    return resources_.field(source_, edges).field;
  }

  Volume like_source(Volume result) const {
    result.geometry = source_.volume.geometry;
    if (!reduces()) result.channel_kind = source_.volume.channel_kind;
    return result;
  }

  /// With no `channels`, the result has those of the input.
  template <class Kernel>
  Volume run(Kernel job, ScalarType type, int channels = 0) {
    if (channels == 0) channels = value_count(source_);
    if (job.extent == glm::ivec3(0)) job.extent = job.field.texture.size;
    auto texture = create_result(resources_, {job.extent, type, channels == 3 ? 4 : channels}, job.out);
    resources_.backend().run({job}, stop_);
    return like_source(resident_volume(resources_.backend(), std::move(texture), channels));
  }

  Engine& engine_;
  FrameResources resources_;
  Layer source_;
  Sampler sampler_;
  std::stop_token stop_;
};

/// A crop or a smoothed volume still holds its source's quantity. Only a crop still has its labels and padding.
void keep_meaning(Volume& result, const Layer& source, const Operation& operation) {
  const ChannelMode mode = source.channels.mode;
  const bool crops = std::holds_alternative<Crop>(operation);
  const bool combines = mode != ChannelMode::Single && !shows_stored_values(source);
  result.frame_seconds = source.volume.frame_seconds;
  if (!crops && result.channel_kind == ChannelKind::Labels) result.channel_kind = ChannelKind::Components;
  if (combines || !(crops || about(operation).smooths)) return;
  const Volume own =
      mode == ChannelMode::Single ? extract_channel(source.volume, source.channels.index) : source.volume;
  result.channel_looks = own.channel_looks;
  result.modality = own.modality;
  result.value_unit = own.value_unit;
  if (!crops) return;
  result.holds_labels = own.holds_labels;
  result.label_looks = own.label_looks;
  result.padding = own.padding;
}

}  // namespace

Volume apply_operation(Engine& engine, const Layer& source, const Sampler& sampler, const Operation& operation,
                       const std::stop_token& stop) {
  if (const std::string problem = limits_problem(operation); !problem.empty()) fail("{}", problem);
  // A crop reads only its box. The others need the whole volume, which the host may hold where the GPU does not.
  const bool here = std::holds_alternative<Crop>(operation) || MemoryPlan(engine, {&source}, Filter::Point).holds_all();
  Volume result = std::visit(Operator(here ? engine : engine.host(), source, sampler, stop), operation);
  if (about(operation).measures) result.channel_kind = ChannelKind::Components;
  keep_meaning(result, source, operation);
  engine.backend().finish();
  result.name = fmt::format("{} {}", source.volume.name, describe(operation));
  return result;
}

}  // namespace voxloupe
