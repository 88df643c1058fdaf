#include "core/engine/level_set.hpp"
#include "core/engine/slice.hpp"
#include "core/io/save.hpp"
#include "viewer/script/calls/calls.hpp"

namespace voxloupe::script {
namespace {

/// With all its channels, and filtered even where it looks like labels, as the commands read a file.
Layer own_values(const Layer& layer) { return {layer.volume, layer.frame}; }

}  // namespace

/// The points come as the call's array: f64, with x, y and z as channels.
void sample(Call& call) {
  const Layer layer = own_values(call.layer());
  Sampler sampler = call.view().scene.sampler;
  call.read([&](Record& record) {
    record.choice("space", sampler.space);
    record.choice("filter", sampler.filter);
  });
  const Volume points = call.array().value();
  if (points.layout.type != ScalarType::F64 || points.layout.channels != 3) refuse("points must have x, y and z");
  call.later(Priority::Compute, [layer, sampler, points](const Call::Context& work) -> Call::Step {
    std::vector<glm::dvec3> places(voxel_count(points.layout.dims));
    points.source->read(points.layout.box(), 0, reinterpret_cast<std::byte*>(places.data()));
    work.array.set({places.size(), std::size_t(value_count(layer))},
                   sample_points(work.engine, layer, sampler, places));
    return {};
  });
}

void statistics(Call& call) {
  const Layer layer = own_values(call.layer());
  bool exact = false;
  call.read([&](Record& record) { record.flag("exact", exact); });
  call.later(Priority::Compute, [layer, exact](const Call::Context& work) {
    const auto count = is_chunked(layer.volume) && !exact ? quick_statistics : compute_statistics;
    const Statistics counted = count(layer.volume, layer.frame, work.progress);
    return Call::giving({{"min", counted.min},
                         {"max", counted.max},
                         {"mean", counted.mean},
                         {"finite", counted.finite},
                         {"nonfinite", counted.nonfinite},
                         {"estimated", counted.estimated}});
  });
}

/// The stored values of all frames, as tzyxc, and the scale that makes real values of them.
void voxels(Call& call) {
  call.later(Priority::File, [volume = call.layer().volume](const Call::Context& work) {
    const VoxelLayout& layout = volume.layout;
    const glm::u64vec3 dims = layout.dims;
    std::byte* out = work.array.allocate(
        layout.type, {std::size_t(volume.frames), dims.z, dims.y, dims.x, std::size_t(layout.channels)});
    for (int frame = 0; frame < volume.frames; ++frame) {
      work.progress.report(double(frame) / volume.frames);
      volume.source->read(layout.box(), frame, out + frame * layout.frame_bytes());
    }
    return Call::giving({{"slope", volume.scale.slope},
                         {"intercept", volume.scale.intercept},
                         {"complex", volume.channel_kind == ChannelKind::Complex}});
  });
}

void measure(Call& call) {
  const Layer layer = call.layer();
  double level = layer.level;
  call.read([&](Record& record) { record.number("level", level); });
  call.later(Priority::Compute, [layer, level](const Call::Context& work) {
    const LevelSetSize size = measure_level_set(work.engine, layer, level, work.progress.stop);
    return Call::giving({{"area", size.area}, {"volume", size.volume}});
  });
}

void save_voxels(Call& call) {
  call.later(Priority::File, [volume = call.layer().volume, path = call.path()](const Call::Context& work) {
    save_volume(path, volume, work.progress);
    return Call::Step();
  });
}

}  // namespace voxloupe::script
