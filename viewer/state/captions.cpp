#include "viewer/state/captions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/scene/layer_look.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/state/render_modes.hpp"

namespace voxloupe {

std::string value_text(const LayerVoxel& at) {
  const auto& [layer, voxel] = at;
  std::string text = layer.style == LayerStyle::Image ? "" : "label";
  std::vector<long double> values = read_voxel(layer.volume, voxel, layer.frame);
  if (layer.channels.mode == ChannelMode::Single) values = {values.at(layer.channels.index)};
  if (layer.style != LayerStyle::Image) {
    // A slope may have left it a little off.
    if (layer.volume.scale != ValueScale{}) values.front() = std::round(values.front());
    const LabelLook look = look_of_label(layer, std::llrint(values.front()));
    if (look.label == values.front() && !look.name.empty()) return fmt::format("{} ({})", look.name, look.label);
  }
  for (const long double value : values) {
    if (!text.empty()) text += ' ';
    // Whole numbers keep every digit, since a label's last one matters.
    const bool whole = value == std::floor(value) && std::abs(value) < 0x1p64L;
    text += whole ? fmt::format("{:.0f}", value) : fmt::format("{:.7g}", std::isnan(value) ? NAN : double(value));
  }
  return text;
}

std::string anatomical_letters(glm::dvec3 direction) {
  glm::dvec3 rest = glm::normalize(direction);
  std::string letters;
  for (int axis = dominant_axis(rest); std::abs(rest[axis]) > 0.35; axis = dominant_axis(rest)) {
    letters += (rest[axis] > 0 ? "RAS" : "LPI")[axis];
    rest[axis] = 0;
  }
  return letters;
}

std::string plane_caption(const Volume& volume, const SlicePlane& plane) {
  const std::optional<int> across = aligned_axis(volume, plane);
  if (!across) return "Oblique";
  const SlicePlane in_texels = transform_plane(texel_from_space(volume, Space::World), plane);
  const int axis = dominant_axis(plane_normal(in_texels));
  const char* name = std::array{"Sagittal", "Coronal", "Axial"}[*across];
  return fmt::format("{} · {} = {:.0f}", volume.geometry.oriented ? name : "Slice", "xyz"[axis],
                     std::floor(in_texels.center[axis] + 1e-9));
}

std::string convention_name(const Volume& volume, const SlicePlane& plane) {
  if (!volume.geometry.oriented || dominant_axis(plane.x_delta) != 0) return "";
  return plane.x_delta.x < 0 ? "Radiological" : "Neurological";
}

std::string unit_symbol(const Geometry& geometry) { return geometry.unit == "um" ? "µm" : geometry.unit; }

std::string length_unit(const Geometry& geometry) {
  if (!geometry.unit.empty()) return unit_symbol(geometry);
  return geometry.spacing() == glm::dvec3(1) ? "voxels" : "units";
}

int position_decimals(const Geometry& geometry) {
  return std::clamp(int(std::ceil(0.5 - std::log10(geometry.smallest_spacing()))), 0, 12);
}

std::string slab_caption(const Geometry& geometry, const Slab& slab) {
  if (slab.thickness <= 0) return "";
  const char* mode = std::array{"Max", "Min", "Mean"}[int(slab.mode)];
  return fmt::format("{} of {:.4g} {}", mode, slab.thickness, length_unit(geometry));
}

std::string channels_caption(const Layer& layer) {
  const int count = layer.volume.layout.channels;
  const ChannelMode mode = layer.channels.mode;
  if (count == 1 || mode == ChannelMode::Color || layer.volume.channel_kind == ChannelKind::Fluorescence ||
      layer.style != LayerStyle::Image)
    return "";
  if (mode == ChannelMode::Single) return fmt::format("Channel {} of {}", layer.channels.index, count);
  return fmt::format("{} of {} channels",
                     mode == ChannelMode::Sum     ? "Sum"
                     : mode == ChannelMode::Phase ? "Phase"
                                                  : "Magnitude",
                     count);
}

const char* mode_label(RenderMode mode) { return std::array{"Volume", "MIP", "Surface"}[int(mode)]; }

std::string modes_caption(const View& view) {
  if (view.style.path.enabled) return "Path tracing";
  std::string caption;
  for (const RenderMode mode : visible_modes(view)) {
    caption += fmt::format("{}{}", caption.empty() ? "" : " + ", mode_label(mode));
  }
  return caption;
}

std::string limit_text(double value, ValueRange window) {
  const double decimals = std::ceil(2 - std::log10(std::abs(window.high - window.low)));
  if (!(decimals <= 5) || std::abs(value) >= 1e6) return fmt::format("{:.2g}", value);
  const double unit = std::pow(10, std::max(decimals, 0.0));
  return fmt::format("{:g}", std::round(value * unit) / unit + 0.0);
}

ScaleBar scale_bar(const Geometry& geometry, const SlicePlane& plane, double most_pixels) {
  const double pixel = glm::length(plane.x_delta);
  const double power = std::pow(10, std::floor(std::log10(most_pixels * pixel)));
  const double lead = most_pixels * pixel / power;
  const double length = power * (lead >= 5 ? 5 : lead >= 2 ? 2 : 1);
  std::string unit = length_unit(geometry);
  if (geometry.unit.empty() && length == 1) unit.pop_back();
  return {length / pixel, fmt::format("{:g} {}", length, unit)};
}

std::optional<glm::ivec3> voxel_at(const Volume& volume, glm::dvec3 world) {
  const glm::dvec3 voxel = glm::floor(transform_point(texel_from_space(volume, Space::World), world));
  if (voxel != glm::clamp(voxel, glm::dvec3(0), glm::dvec3(volume.layout.dims - 1))) return std::nullopt;
  return voxel;
}

Readout read_out(const View& view, glm::dvec3 world) {
  const Geometry& geometry = view.base().geometry;
  const int decimals = position_decimals(geometry);
  Readout readout;
  readout.position = fmt::format("{1:.{0}f}, {2:.{0}f}, {3:.{0}f}", decimals, world.x, world.y, world.z);
  if (!geometry.unit.empty()) readout.position += " " + unit_symbol(geometry);
  if (const Space space = view.scene.sampler.space; space != Space::World) {
    const glm::dvec3 point = transform_point(glm::inverse(world_from_space(view.base(), space)), world);
    const glm::ivec3 dims = view.base().layout.dims;
    const int digits = space == Space::Texel ? 2 : 2 + int(std::ceil(std::log10(std::max({dims.x, dims.y, dims.z}))));
    readout.point = fmt::format("{1:.{0}f}, {2:.{0}f}, {3:.{0}f}", digits, point.x, point.y, point.z);
    if (geometry == Geometry{}) readout.position.clear();
  }
  if (const auto voxel = voxel_at(view.base(), world)) {
    readout.voxel = fmt::format("{}, {}, {}", voxel->x, voxel->y, voxel->z);
  }
  for (std::size_t index = 0; index < view.scene.layers.size(); ++index) {
    const Layer& layer = view.scene.layers[index];
    const auto voxel = voxel_at(layer.volume, world);
    if (!layer.visible || !voxel) continue;
    readout.voxels.push_back({{layer.volume, layer.frame, layer.channels, layer.style}, *voxel});
    readout.voxels.back().layer.label_looks = layer.label_looks;
    readout.layers.push_back(index);
  }
  return readout;
}

}  // namespace voxloupe
