#include "viewer/cli/view_flags.hpp"

#include <algorithm>

#include "core/scene/presets.hpp"
#include "core/scene/shown_values.hpp"
#include "viewer/cli/values.hpp"
#include "viewer/state/data_set.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/state/render_modes.hpp"

namespace voxloupe {
namespace {

using Text = std::string_view;

AddressModes parse_address(Text text) {
  const std::vector<Text> parts = split(text, ',');
  if (parts.size() != 1 && parts.size() != 3) misuse("expected one mode, or three separated by commas");
  AddressModes modes;
  for (std::size_t axis = 0; axis < 3; ++axis) modes[axis] = parse_choice<Address>(parts[axis % parts.size()]);
  return modes;
}

std::vector<PictureMode> parse_modes(Text text) {
  const std::vector<Text> parts = split(text, ',');
  std::vector<PictureMode> modes(parts.size());
  std::ranges::transform(parts, modes.begin(), parse_choice<PictureMode>);
  return modes;
}

ValueRange parse_window(Text text) {
  const std::vector<double> ends = parse_numbers(text, 2);
  if (ends[0] >= ends[1]) misuse("the low end must be below the high end");
  return {ends[0], ends[1]};
}

Light parse_light(Text text) {
  const glm::vec3 parts = parse_vector(text);
  if (glm::any(glm::lessThan(parts, glm::vec3(0)))) misuse("no part of the light can be negative");
  return {parts.x, parts.y, parts.z};
}

glm::dvec2 parse_key_light(Text text) {
  const std::vector<double> angles = parse_numbers(text, 2);
  if (std::max(std::abs(angles[0]), std::abs(angles[1])) > 90) misuse("each angle must be from -90 to 90");
  return {angles[0], angles[1]};
}

std::pair<glm::dvec3, glm::dvec3> parse_crop(Text text) {
  const std::vector<double> ends = parse_numbers(text, 6);
  const glm::dvec3 low(ends[0], ends[1], ends[2]);
  const glm::dvec3 high(ends[3], ends[4], ends[5]);
  if (low != glm::clamp(low, 0.0, 1.0) || high != glm::clamp(high, 0.0, 1.0) || !glm::all(glm::lessThan(low, high))) {
    misuse("expected two corners from 0 to 1, the lower first");
  }
  return {low, high};
}

double any_number(Text text) { return parse_number(text); }

/// The first layer, as an image: a flag about values says that they are not labels.
Layer& image_layer(View& view) {
  Layer& layer = view.scene.layers.front();
  layer.style = LayerStyle::Image;
  return layer;
}

/// Only a command's saved view has not been counted, so the window's thread reads nothing here.
Layer with_preset(Layer layer, Preset preset) {
  apply_preset(layer, preset,
               layer.data->shown.empty() ? shown_statistics(layer, quick_statistics(layer.volume, layer.frame))
                                         : statistics_of(layer));
  return layer;
}

void change_space(View& view, Space space) {
  if (!view.empty()) view.plane = plane_in_space(view, view.plane, space);
  view.scene.sampler.space = space;
}

void change_modes(View& view, std::span<const PictureMode> modes) {
  const std::size_t layers = view.scene.layers.size();
  if (modes.size() > layers) {
    warn(fmt::format("--mode names {} modes for {} layer{}", modes.size(), layers, layers == 1 ? "" : "s"));
  }
  set_picture_modes(view, modes);
}

}  // namespace

void ViewFlags::add_toggle(const std::string& name, const std::string& help, Edit edit) {
  flags_.toggle(name, help, [this, edit = std::move(edit)] { edits_.push_back(edit); });
}

void ViewFlags::declare_sampler() {
  flags_.group("Sampling");
  add("--space", choices<Space>(), "The coordinates; in texel, the default, voxel i has its centre at i + 0.5",
      parse_choice<Space>, change_space);
  add(
      "--filter", choices<Filter>(), "point and linear, the default, are what the texture unit returns",
      [this](Text text) {
        const auto filter = parse_choice<Filter>(text);
        interpolates_ = filter != Filter::Point;
        return filter;
      },
      [](View& view, Filter filter) { view.scene.sampler.filter = filter; });
  add("--address", choices<Address>(), "One mode for all axes, or three separated by commas", parse_address,
      [](View& view, AddressModes modes) { view.scene.sampler.address = modes; });
  add("--border", "V", "The value outside under --address border; 0 by default", any_number,
      [](View& view, double value) { view.scene.sampler.border = float(value); });
}

void ViewFlags::declare_plane() {
  flags_.group("The slice plane, in --space; by default the middle axial one, fitted to the picture");
  add("--center", "X,Y,Z", "The point in the middle of the picture", parse_vector,
      [](View& view, glm::dvec3 point) { view.plane.center = point; });
  add("--x-delta", "X,Y,Z", "One pixel to the right", parse_vector,
      [](View& view, glm::dvec3 step) { view.plane.x_delta = step; });
  add("--y-delta", "X,Y,Z", "One pixel down", parse_vector,
      [](View& view, glm::dvec3 step) { view.plane.y_delta = step; });
  flags_.toggle("--neurological", "Shows the patient's right on the right", [this] {
    edits_.insert(edits_.begin(), [](View& view) { set_neurological(view, true); });  // a delta that is given stays
  });
  add("--slab", "THICKNESS", "Thickens the slice, in world units", number_within(0, 1e30),
      [](View& view, double thickness) { view.slab.thickness = thickness; });
  add("--slab-mode", choices<SlabMode>(), "max by default", parse_choice<SlabMode>,
      [](View& view, SlabMode mode) { view.slab.mode = mode; });
}

void ViewFlags::declare_colors() {
  flags_.group("Colours of the first file");
  add("--preset", "NAME", "Contrast, opacity and level at once: " + choices<Preset>(" "), parse_choice<Preset>,
      [](View& view, Preset preset) { image_layer(view) = with_preset(image_layer(view), preset); });
  add("--window", "LO,HI", "The values at the ends of the colour map; from percentiles by default", parse_window,
      [](View& view, ValueRange window) { image_layer(view).window = window; });
  add("--colormap", "NAME", choices<Colormap>(" "), parse_choice<Colormap>, [](View& view, Colormap map) {
    image_layer(view).colormap = map;
    image_layer(view).tint.reset();
  });
  add("--gamma", "G", "The power that a value's place in the window is raised to; 1 by default",
      number_within(0.01, 100), [](View& view, double gamma) { image_layer(view).gamma = gamma; });
  add_toggle("--log", "A logarithmic colour scale", [](View& view) {
    Layer& layer = image_layer(view);
    const bool is_automatic =
        !layer.data->shown.empty() && layer.window == layer.data->shown_as(layer.channels).look.window;
    layer.log_scale = true;
    if (is_automatic) layer.window = automatic_window(layer, statistics_of(layer));
  });
  add("--threshold", "T", "The last file is clear where abs(value) < T, in slices and in 3D", number_within(0, 1e38),
      [](View& view, double threshold) {
        const DataId last = view.scene.layers.back().data->id;
        for (Layer& layer : view.scene.layers) {
          if (layer.data->id == last) set_threshold(layer, threshold);
        }
      });
  add("--contours", "SPACING", "Draws contour lines, with the zero line bold; 0 for none", number_within(0, 1e30),
      [](View& view, double spacing) { image_layer(view).contour_spacing = spacing; });
  add("--vectors", choices<VectorStyle>(), "Draws channels 0, 1 and 2 on slices, as vectors along the grid's axes",
      parse_choice<VectorStyle>, [](View& view, VectorStyle style) {
        if (style != VectorStyle::None && view.base().layout.channels < 2) {
          fail("{} has one value for each voxel, and vectors need two or three channels", view.base().name);
        }
        image_layer(view).vectors = style;
      });
  add("--vector-spacing", "PIXELS", "Between arrows or streamlines; 24 by default", number_within(4, 1000),
      [](View& view, double pixels) { view.scene.layers.front().vector_spacing = pixels; });
  add("--style", choices<LayerStyle>(), "How the last file is shown; label maps are recognised by default",
      parse_choice<LayerStyle>, [](View& view, LayerStyle style) { view.scene.layers.back().style = style; });
  add("--background", "#rrggbb", "Black by default", parse_color, [](View& view, glm::vec3 color) {
    view.scene.background = {color, 1};
  });
  declare_labels();
}

void ViewFlags::declare_3d() {
  flags_.group("3D");
  add("--mode", choices<PictureMode>(), "One mode for all layers, or one for each, separated by commas; dvr by default",
      parse_modes, change_modes);
  add("--level", "L", "The value of the isosurface", any_number,
      [](View& view, double level) { image_layer(view).level = level; });
  flags_.value(
      "--transfer", "NAME|V:#rrggbb:A,...", "A preset, or points of value, colour and opacity",
      [this](const std::string& text) {
        automatic_.look = false;
        if (text.find(':') == std::string::npos) {
          edits_.emplace_back([preset = parse_choice<Preset>(text)](View& view) {
            image_layer(view).transfer = with_preset(image_layer(view), preset).transfer;
          });
        } else {
          edits_.emplace_back([points = parse_transfer(text)](View& view) { image_layer(view).transfer = points; });
        }
      });
  add("--light", "AMBIENT,DIFFUSE,SPECULAR", "1,0,0 is unshaded", parse_light,
      [](View& view, Light light) { view.style.light = light; });
  add("--key-light", "RIGHT,UP", "Where the light is, in degrees from the eye; by default 0,0, a headlight",
      parse_key_light, [](View& view, glm::dvec2 angles) { view.style.key_light = angles; });
  add("--boundaries", "G", "Scales the opacity down where the value changes by less than G in a voxel",
      number_within(0, 1e38), [](View& view, double change) { image_layer(view).boundaries = change; });
  add("--step", "S", "In units of the smallest spacing; 0.5 by default", number_within(0.01, 1000),
      [](View& view, double step) { view.style.step = step; });
  add("--azimuth", "DEGREES", "At 0 the eye is on the +y side, and at 90 on the +x side", any_number,
      [](View& view, double degrees) { view.camera.azimuth = degrees; });
  add("--elevation", "DEGREES", "Above the horizon", number_within(-90, 90),
      [](View& view, double degrees) { view.camera.elevation = degrees; });
  add("--distance", "D", "From the centre, in diagonals of the box", number_within(1e-6, 1000),
      [](View& view, double distance) { view.camera.distance = distance; });
  add("--pan", "X,Y,Z", "From the centre to the point looked at, in diagonals of the box", parse_vector,
      [](View& view, glm::dvec3 pan) { view.camera.pan = pan; });
  add_toggle("--orthographic", "Parallel rays", [](View& view) { view.camera.orthographic = true; });
  add("--crop", "X0,Y0,Z0,X1,Y1,Z1", "The part to draw, in normalised coordinates", parse_crop,
      [](View& view, const auto& corners) { std::tie(view.style.crop_low, view.style.crop_high) = corners; });
  add_toggle("--show-plane", "Draws the slice inside the volume", [](View& view) { view.style.show_plane = true; });
  add_toggle("--cut", "Leaves out what is in front of the slice plane",
             [](View& view) { view.style.cut_at_plane = true; });
  add_toggle("--show-nan", "Draws NaN voxels in magenta, and infinite ones in green", [](View& view) {
    for (Layer& layer : view.scene.layers) layer.nonfinite_in_3d = true;
  });
  add_toggle("--shadows", "Soft shadows", [](View& view) { view.style.shadows = true; });
  add_toggle("--occlusion", "Ambient occlusion", [](View& view) { view.style.occlusion = true; });
  add_toggle("--jitter", "Removes bands and jagged edges", [](View& view) { view.style.jitter = true; });
  declare_paths();
}

void ViewFlags::apply(View& view) const {
  for (const Edit& edit : edits_) edit(view);
  warn_about_address(view.scene.sampler);
  if (interpolates_ && view.scene.layers.front().style != LayerStyle::Image) {
    warn(view.base().name + " is shown as labels, which are never interpolated; --style image changes that");
  }
}

Sampler ViewFlags::apply(Sampler sampler) const {
  View view{.scene = {.sampler = sampler}};
  for (const Edit& edit : edits_) edit(view);
  return view.scene.sampler;
}

void warn_about_address(const Sampler& sampler) {
  if (effective_address(sampler) != sampler.address) {
    warn("wrap and mirror act as clamp in texel space, as in CUDA; they work with --space normalized or world");
  }
}

}  // namespace voxloupe
