#include "viewer/state/keyframe_edits.hpp"

#include <glm/gtc/quaternion.hpp>
#include <set>
#include <utility>

#include "viewer/state/camera_edits.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe {
namespace {

/// A zoom looks steady where it changes by equal factors.
double mixed_zoom(double from, double to, double share) { return from * std::pow(to / from, share); }

Camera mixed(const Camera& from, const Camera& to, double share) {
  return {glm::mix(from.azimuth, to.azimuth, share), glm::mix(from.elevation, to.elevation, share),
          mixed_zoom(from.distance, to.distance, share), glm::mix(from.pan, to.pan, share), from.orthographic};
}

glm::dquat attitude_of(const SlicePlane& plane) {
  const glm::dvec3 right = glm::normalize(plane.x_delta);
  const glm::dvec3 normal = glm::normalize(glm::cross(plane.x_delta, plane.y_delta));
  return glm::quat_cast(glm::dmat3(right, glm::cross(normal, right), normal));
}

/// The plane turns as a whole. Mixing its deltas would shrink and shear it on the way.
SlicePlane mixed(const SlicePlane& from, const SlicePlane& to, double share) {
  if (from == to || !spans_a_plane(from) || !spans_a_plane(to)) return from;
  const glm::dquat first = attitude_of(from);
  const glm::dquat last = attitude_of(to);
  const glm::dquat now = glm::normalize(glm::slerp(first, last, share));
  const auto delta = [&](glm::dvec3 a, glm::dvec3 b) {
    const glm::dvec3 way =
        glm::mix(glm::conjugate(first) * glm::normalize(a), glm::conjugate(last) * glm::normalize(b), share);
    return now * glm::normalize(way) * mixed_zoom(glm::length(a), glm::length(b), share);
  };
  return {glm::mix(from.center, to.center, share), delta(from.x_delta, to.x_delta), delta(from.y_delta, to.y_delta)};
}

/// Where both have as many points, each slides to its partner. Otherwise one curve fades into the other.
TransferFunction mixed(TransferFunction from, const TransferFunction& to, double share) {
  if (from.points.size() == to.points.size()) {
    for (std::size_t i = 0; i < from.points.size(); ++i) {
      TransferPoint& point = from.points[i];
      const TransferPoint& goal = to.points[i];
      if (point == goal) continue;
      point = {glm::mix(point.value, goal.value, share), glm::mix(point.color, goal.color, float(share)),
               glm::mix(point.opacity, goal.opacity, float(share))};
    }
    return from;
  }
  std::set<double> values;
  for (const TransferPoint& point : from.points) values.insert(point.value);
  for (const TransferPoint& point : to.points) values.insert(point.value);
  TransferFunction faded;
  for (const double value : values) {
    const glm::vec4 rgba = glm::mix(from.at(value), to.at(value), float(share));
    faded.points.push_back({value, glm::vec3(rgba), rgba.a});
  }
  return faded;
}

/// The two must be framed for the same pictures, and have the same layers.
Keyframe mixed(Keyframe from, const Keyframe& to, double share) {
  from.camera = mixed(from.camera, to.camera, share);
  from.plane = mixed(from.plane, to.plane, share);
  from.crop_low += (to.crop_low - from.crop_low) * share;
  from.crop_high += (to.crop_high - from.crop_high) * share;
  from.show_plane |= to.show_plane;
  from.cut_at_plane |= to.cut_at_plane;
  for (std::size_t i = 0; i < from.looks.size(); ++i) {
    Keyframe::Look& look = from.looks[i];
    const Keyframe::Look& goal = to.looks[i];
    look.opacity = std::lerp(look.opacity, goal.opacity, float(share));
    look.window = {std::lerp(look.window.low, goal.window.low, share),
                   std::lerp(look.window.high, goal.window.high, share)};
    look.transfer = mixed(look.transfer, goal.transfer, share);
    look.level = std::lerp(look.level, goal.level, share);
  }
  return from;
}

}  // namespace

Keyframe keyframe_of(const View& view) {
  const RenderStyle& style = view.style;
  Keyframe keyframe{view.camera,    world_plane(view), view.volume_size, view.slice_size,
                    style.crop_low, style.crop_high,   style.show_plane, style.cut_at_plane};
  for (const Layer& layer : view.scene.layers) {
    keyframe.looks.push_back({layer.id, layer.opacity, layer.window, layer.transfer, layer.level});
  }
  return keyframe;
}

void store_keyframe(View& view, std::size_t index) {
  Keyframe keyframe = keyframe_of(view);
  std::vector<Keyframe>& all = view.keyframes.edit();
  if (!all.empty()) {
    const double near = all[std::min(index, all.size() - 1)].camera.azimuth;
    keyframe.camera.azimuth -= 360 * std::round((keyframe.camera.azimuth - near) / 360);
  }
  all.resize(std::max(all.size(), index + 1));
  all[index] = std::move(keyframe);
}

void show_keyframe(View& view, const Keyframe& keyframe) {
  view.camera = keyframe.camera;
  resize_volume(view, std::exchange(view.volume_size, keyframe.volume_size));
  set_world_plane(view, keyframe.plane);
  resize_slice(view, std::exchange(view.slice_size, keyframe.slice_size));
  if (has_plane(view)) view.crosshair = crosshair_on_plane(view);
  view.style.crop_low = keyframe.crop_low;
  view.style.crop_high = keyframe.crop_high;
  view.style.show_plane = keyframe.show_plane;
  view.style.cut_at_plane = keyframe.cut_at_plane;
  for (const Keyframe::Look& look : keyframe.looks) {
    const std::optional<std::size_t> index = view.index_of(look.layer);
    if (!index) continue;
    Layer& layer = view.scene.layers[*index];
    layer.opacity = look.opacity;
    layer.window = look.window;
    layer.transfer = look.transfer;
    layer.level = look.level;
  }
}

void show_between_keyframes(View& view, double place) {
  const auto framed = [&](std::size_t index) {
    View shown = view;
    show_keyframe(shown, view.keyframes[index]);
    return keyframe_of(shown);
  };
  const double position = place * double(view.keyframes.size() - 1);
  const auto before = std::size_t(position);
  const double share = glm::smoothstep(0.0, 1.0, position - double(before));
  show_keyframe(view, share == 0 ? framed(before) : mixed(framed(before), framed(before + 1), share));
}

}  // namespace voxloupe
