#include "viewer/state/voxel_search.hpp"

#include "core/scene/shown_values.hpp"
#include "core/volume/rows.hpp"
#include "core/volume/summary.hpp"
#include "core/volume/tiling.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe {
namespace {

constexpr std::size_t kSearchedBytes = 4 << 20;  // at a time

std::optional<FoundVoxel> next_nonfinite(const Layer& layer, glm::dvec3 from, const Progress& progress) {
  const glm::ivec3 dims = layer.volume.layout.dims;
  const glm::ivec3 start = glm::clamp(transform_point(texel_from_space(layer.volume, Space::World), from),
                                      glm::dvec3(0), glm::dvec3(dims - 1));
  const std::size_t after = linear_index(start, dims);
  const Pieces pieces(layer.volume.layout, kSearchedBytes);
  std::size_t first = 0;
  while (linear_index(pieces.box(first).end - 1, dims) < after) ++first;
  // The first piece comes twice: from the start on, and at last whole.
  for (std::size_t done = 0; done <= pieces.count(); ++done) {
    progress.report(double(done) / double(pieces.count()));
    const Box box = pieces.box((first + done) % pieces.count());
    const std::size_t begin = linear_index(box.begin, dims);
    const std::vector<double> values = read_reduced(layer.volume, layer.channels, box, layer.frame);
    for (std::size_t i = done == 0 ? after - begin + 1 : 0; i < values.size(); ++i) {
      if (!std::isfinite(values[i])) return FoundVoxel{place_of(begin + i, dims)};
    }
  }
  return std::nullopt;
}

std::optional<FoundVoxel> nonfinite_elsewhere(Layer layer, const Progress& progress) {
  const int frames = layer.volume.frames;
  const int shown = layer.frame;
  for (int i = layer.channels.mode == ChannelMode::Single ? 0 : 1; i < frames; ++i) {
    layer.frame = (shown + i) % frames;
    const Progress share = nth_stage(progress, i, frames);
    if (summarize_frame(layer.volume, layer.frame, share).nonfinite == 0) continue;
    const Layer before{layer.volume, layer.frame - 1};
    return fault_origin(layer, layer.frame > 0 ? &before : nullptr, {progress.stop});
  }
  return std::nullopt;
}

std::optional<FoundVoxel> extreme_voxel(const Layer& layer, Landmark landmark, const Progress& progress) {
  const glm::dvec3 density = 1.0 / layer.volume.geometry.spacing();
  const bool of_steps = landmark == Landmark::LargestStep;
  const Pieces pieces(layer.volume.layout, kSearchedBytes);
  std::optional<FoundVoxel> found;
  double best = -HUGE_VAL;
  const auto offer = [&](double score, glm::ivec3 voxel, glm::ivec3 step) {
    if (!(score > best) || std::isinf(score)) return;
    best = score;
    found = {voxel, step};
  };
  for (std::size_t piece = 0; piece < pieces.count(); ++piece) {
    progress.report(double(piece) / double(pieces.count()));
    const Box box = pieces.box(piece);
    const Box read{glm::max(box.begin - int(of_steps), 0), box.end};  // with the neighbours before it
    const std::vector<double> values = read_reduced(layer.volume, layer.channels, read, layer.frame);
    const auto value = [&](glm::ivec3 at) { return values[linear_index(at - read.begin, read.size())]; };
    for_each_row(box, [&](const Box& row) {
      for (glm::ivec3 at = row.begin; at.x < row.end.x; ++at.x) {
        if (!of_steps) offer(landmark == Landmark::Minimum ? -value(at) : value(at), at, {0, 0, 0});
        for (int axis = 0; of_steps && axis < 3; ++axis) {
          if (at[axis] > 0)
            offer(std::abs(value(at) - value(at - unit_step(axis))) * density[axis], at, unit_step(axis));
        }
      }
    });
  }
  return found;
}

}  // namespace

std::optional<FoundVoxel> find_voxel(const Layer& layer, Landmark landmark, glm::dvec3 from, const Progress& progress) {
  if (landmark != Landmark::NextNonfinite) return extreme_voxel(layer, landmark, progress);
  if (is_integer(layer.volume.layout.type)) return std::nullopt;
  const std::optional<FoundVoxel> here = next_nonfinite(layer, from, progress);
  return here ? here : nonfinite_elsewhere(layer, progress);
}

std::optional<FoundVoxel> fault_origin(const Layer& layer, const Layer* before, const Progress& progress) {
  const int channels = layer.volume.layout.channels;
  const Pieces pieces(layer.volume.layout, kSearchedBytes);
  std::optional<FoundVoxel> found;
  double largest = -HUGE_VAL;
  for (std::size_t piece = 0; piece < pieces.count() && (before != nullptr || !found); ++piece) {
    progress.report(double(piece) / double(pieces.count()));
    const Box box = pieces.box(piece);
    const std::vector<double> values = read_real(layer.volume, box, layer.frame);
    std::vector<double> earlier;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (std::isfinite(values[i])) continue;
      if (earlier.empty() && before != nullptr) earlier = read_real(before->volume, box, before->frame);
      const double size = !earlier.empty() && std::isfinite(earlier[i]) ? std::abs(earlier[i]) : -1;
      if (size <= largest) continue;
      largest = size;
      found = {
          .voxel = box.begin + place_of(i / channels, box.size()), .frame = layer.frame, .channel = int(i % channels)};
    }
  }
  return found;
}

void go_to_voxel(View& view, const Volume& volume, const FoundVoxel& found) {
  if (!has_plane(view)) reset_plane(view);
  const glm::dvec3 step = transform_vector(volume.geometry.world_from_voxel, found.step);
  // Either voxel of a step may be the faulty one, so both must show.
  for (const int axis : {1, 0, 2}) {
    if (std::abs(glm::dot(step, plane_normal(world_plane(view)))) > 0.5 * glm::length(step)) align_plane(view, axis);
  }
  view.crosshair = transform_point(volume.geometry.world_from_voxel, found.voxel);
  SlicePlane plane = plane_through(world_plane(view), view.crosshair);
  const glm::dvec2 size = view.slice_size;
  const glm::dvec2 share = position_in_picture(plane, view.crosshair, size) / size;
  if (share != glm::clamp(share, 0.04, 0.96)) plane.center = view.crosshair;
  set_world_plane(view, plane);
}

}  // namespace voxloupe
