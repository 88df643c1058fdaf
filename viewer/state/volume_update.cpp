#include "viewer/state/volume_update.hpp"

#include <algorithm>

#include "viewer/state/captions.hpp"
#include "viewer/state/layers.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe {
namespace {

/// A box that has only grown or shrunk across the plane leaves it where it is. In any other, the plane and the
/// crosshair keep their share of the way through. The camera is relative to the box already.
void carry_plane(View& view, const Volume& before, SlicePlane plane) {
  const Volume& base = view.base();
  const glm::dmat4 moved =
      world_from_space(base, Space::Normalized) * glm::inverse(world_from_space(before, Space::Normalized));
  const auto stretch = [&](glm::dvec3 delta) { return glm::length(glm::dmat3(moved) * delta) / glm::length(delta); };
  const glm::dvec2 stretches(stretch(plane.x_delta), stretch(plane.y_delta));
  if (glm::distance(stretches, glm::dvec2(1)) > 1e-9 || !voxel_at(base, view.crosshair)) {
    const double zoom = std::max(stretches.x, stretches.y);
    plane = {transform_point(moved, plane.center), plane.x_delta * zoom, plane.y_delta * zoom};
    view.crosshair = transform_point(moved, view.crosshair);
    view.side_pan = glm::dmat3(moved) * view.side_pan;
    if (const auto voxel = voxel_at(base, view.crosshair); voxel && aligned_axis(base, plane)) {
      view.crosshair = transform_point(base.geometry.world_from_voxel, *voxel);
      plane = plane_through(plane, view.crosshair);
    }
  }
  set_world_plane(view, plane);
}

bool channels_still_apply(const Layer& layer, int count) {
  const ChannelMode mode = layer.channels.mode;
  const int before = layer.volume.layout.channels;
  const bool combined = mode != ChannelMode::Single && mode != ChannelMode::Color;
  return count == before || (count > 1 && before > 1 && (count <= 4 || !combined));
}

/// Another type often brings another scale, as from 0..255 to 0..1.
bool ranges_are_alike(ValueRange old, ValueRange now) {
  const double shared = std::min(old.high, now.high) - std::max(old.low, now.low);
  return 4 * shared > std::max(old.high, now.high) - std::min(old.low, now.low);
}

/// Choosing a colour map colours the curve, which is not to set its shape.
void follow_curve(Layer& layer, const Layer& from, const Layer& to) {
  const auto shape = [](const TransferPoint& point) { return std::pair(point.value, point.opacity); };
  const std::vector<TransferPoint> own = layer.transfer.points;
  if (!std::ranges::equal(own, from.transfer.points, {}, shape, shape)) return;
  if (layer.level == from.level) layer.level = to.level;
  layer.transfer = to.transfer;
  if (own == from.transfer.points) return;
  std::vector<TransferPoint>& points = layer.transfer.points;
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i].color = own[i * (own.size() - 1) / std::max<std::size_t>(points.size() - 1, 1)].color;
  }
}

void follow_look(Layer& layer, const Layer& from, const Layer& to) {
  if (layer.window == from.window) layer.window = to.window;
  follow_curve(layer, from, to);
  // Zeros and ones at the start pass for labels.
  const auto manner = [](auto& any) {
    return std::tie(any.style, any.opacity, any.blend, any.colormap, any.threshold);
  };
  if (manner(layer) == manner(from)) manner(layer) = manner(to);
}

void fit_contrast(Layer& layer, const DataSet& data) {
  const ShownValues& before = layer.data->shown_as(layer.channels);
  const VoxelLayout& layout = data.volume.layout;
  layer.channels.index = std::min(layer.channels.index, layout.channels - 1);
  const ShownValues& after = data.shown_as(layer.channels);
  const bool was_blank = before.flat && layer.window == before.look.window;
  const bool is_filled = was_blank && !data.is_pushed() && (!after.flat || after.look.window != layer.window);
  const bool is_rescaled =
      layer.volume.layout.type != layout.type && !ranges_are_alike(before.look.window, after.look.window);
  if (is_filled || is_rescaled || !channels_still_apply(layer, layout.channels)) {
    take_contrast(layer, after.look);
  } else if (data.is_pushed()) {
    follow_look(layer, before.look, after.look);
  }
}

}  // namespace

DataSet updated(const DataSet& old, DataSet fresh) {
  fresh.id = old.id;
  if (fresh.volume.layout != old.volume.layout) return fresh;
  if (fresh.shown.front().revision != fresh.volume.revision) fresh.notes = old.notes;
  fresh.merge_shown(old.shown);
  return fresh;
}

void fit_layer(View& view, std::size_t index, std::shared_ptr<const DataSet> data) {
  Layer& layer = view.scene.layers[index];
  const Volume before = layer.volume;
  const Volume& volume = data->volume;
  const bool moves =
      index == 0 && has_plane(view) && (before.layout.dims != volume.layout.dims || before.geometry != volume.geometry);
  const SlicePlane plane = moves ? world_plane(view) : SlicePlane{};
  if (!layer.data->shown.empty()) fit_contrast(layer, *data);
  layer.volume = volume;
  layer.frame = std::min(layer.frame, volume.frames - 1);
  layer.data = std::move(data);
  if (moves) carry_plane(view, before, plane);
}

}  // namespace voxloupe
