#include "viewer/state/layers.hpp"

#include <algorithm>

#include "core/scene/color.hpp"
#include "viewer/state/camera_edits.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe {

View first_view(const std::vector<Layer>& layers, const View& previous) {
  View view{.slice_size = previous.slice_size, .volume_size = previous.volume_size};
  // Not quite black, so that the edge of a volume with a black background can be seen.
  view.scene.background = glm::vec4(rgb(0x0d0e10), 1);
  view.style.show_plane = true;
  view.style.jitter = true;
  add_layers(view, layers);
  reset_plane(view);
  reset_camera(view);
  return view;
}

View plain_view(const std::vector<Layer>& layers, const View& previous) {
  View view{.scene = {layers}, .slice_size = previous.slice_size, .volume_size = previous.volume_size};
  view.plane = fitted_plane(view.base(), view.scene.sampler.space, 2, view.slice_size);
  view.camera.distance = fitted_distance(view.camera, view.base(), view.volume_size);
  return view;
}

void add_layers(View& view, const std::vector<Layer>& layers) {
  for (const Layer& layer : layers) {
    const bool room = visible_layer_count(view) < kMaxLayers;
    view.scene.layers.push_back(layer);
    view.scene.layers.back().visible &= room;
  }
}

std::optional<std::string> misplacement(const Volume& base, const Volume& other) {
  const glm::dmat4 drift = glm::inverse(base.geometry.world_from_voxel) * other.geometry.world_from_voxel;
  glm::dvec3 low(HUGE_VAL);
  glm::dvec3 high(-HUGE_VAL);
  for (const glm::dvec3& corner : box_corners(other)) {
    const glm::dvec3 texel = transform_point(texel_from_space(base, Space::World), corner);
    low = glm::min(low, texel);
    high = glm::max(high, texel);
  }
  const glm::ivec3 dims = base.layout.dims;
  const bool alike = other.layout.dims == dims || other.layout.dims == glm::ivec3(dims.z, dims.y, dims.x);
  const bool in_place =
      glm::length(glm::dvec3(drift[3])) < 0.5 && glm::distance(high, glm::dvec3(other.layout.dims)) < 0.5;
  for (const Volume* bare : {&other, &base}) {
    if (!alike || in_place || bare->geometry != Geometry{}) continue;
    return fmt::format(
        "{} has the shape of {}, but does not line up with it: {} has no spacing or origin. Save it as NIfTI or NRRD, "
        "with the other's.",
        other.name, base.name, bare->name);
  }
  if (glm::any(glm::lessThanEqual(high, glm::dvec3(0)) || glm::greaterThanEqual(low, glm::dvec3(dims)))) {
    return fmt::format("{} lies outside {} in the world.", other.name, base.name);
  }
  return std::nullopt;
}

void remove_layer(View& view, std::size_t index) {
  if (view.scene.layers.size() < 2) return;
  const SlicePlane plane = world_plane(view);
  view.scene.layers.erase(view.scene.layers.begin() + std::ptrdiff_t(index));
  if (index == 0) set_world_plane(view, plane);
}

void swap_layers(View& view, std::size_t index) {
  const SlicePlane plane = world_plane(view);
  std::swap(view.scene.layers[index], view.scene.layers[index + 1]);
  if (index == 0) set_world_plane(view, plane);
}

void set_style(Layer& layer, LayerStyle style) {
  constexpr float kFilledOpacity = 0.5F;  // as an overlay of labels is first shown
  if (style == LayerStyle::LabelOutlines && layer.opacity == kFilledOpacity) layer.opacity = 1;
  if (style == LayerStyle::Labels && layer.style == LayerStyle::LabelOutlines && layer.opacity == 1)
    layer.opacity = kFilledOpacity;
  layer.style = style;
}

void take_contrast(Layer& layer, const Layer& from) {
  layer.channels = from.channels;
  layer.style = from.style;
  layer.window = from.window;
  layer.transfer = from.transfer;
  layer.level = from.level;
  layer.contour_spacing = 0;
}

std::size_t windowed_layer(const Scene& scene, std::size_t selected) {
  const auto windowed = [](const Layer& layer) { return layer.visible && layer.style == LayerStyle::Image; };
  const auto first = std::ranges::find_if(scene.layers, windowed);
  return windowed(scene.layers[selected]) || first == scene.layers.end() ? selected : first - scene.layers.begin();
}

bool shows_data(const View& view, DataId data) {
  return std::ranges::any_of(view.scene.layers, [&](const Layer& layer) { return layer.data->id == data; });
}

bool keeps_layers(const View& earlier, const View& later) {
  const auto parted = std::ranges::mismatch(earlier.scene.layers, later.scene.layers, {}, &Layer::id, &Layer::id);
  return parted.in1 == earlier.scene.layers.end();
}

int visible_layer_count(const View& view) { return int(std::ranges::count(view.scene.layers, true, &Layer::visible)); }

}  // namespace voxloupe
