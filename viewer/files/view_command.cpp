#include "viewer/files/view_command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

#include "core/scene/color.hpp"
#include "core/scene/presets.hpp"
#include "core/volume/sample.hpp"
#include "viewer/files/reading.hpp"
#include "viewer/files/view_file.hpp"
#include "viewer/state/first_view.hpp"
#include "viewer/state/light_edits.hpp"
#include "viewer/state/render_modes.hpp"

namespace voxloupe {
namespace {

std::string shell_word(const std::string& word) {
  const auto plain = [](unsigned char c) { return std::isalnum(c) != 0 || std::strchr("_-+=.,:/", c) != nullptr; };
  if (std::ranges::all_of(word, plain)) return word;
  std::string inner;
  for (const char letter : word) inner += letter == '\'' ? std::string("'\\''") : std::string{letter};
  return "'" + inner + "'";
}

/// Numbers are written with just the digits that give them back exactly.
class Words {
 public:
  template <class... Values>
  void add(const char* name, const Values&... values) {
    text += std::string(" ") + name;
    if (sizeof...(values) > 0) text += " " + shell_word(fmt::format("{}", fmt::join(std::tie(values...), ",")));
  }
  void add(const char* name, glm::dvec3 v) { add(name, v.x + 0.0, v.y + 0.0, v.z + 0.0); }

  std::string text;
};

/// Nothing where #rrggbb cannot say it exactly.
std::optional<std::string> exact_hex(glm::vec3 color) {
  const glm::uvec3 bytes = glm::round(color * 255.0F);
  const unsigned hex = bytes.r << 16 | bytes.g << 8 | bytes.b;
  return rgb(hex) == color ? std::optional(fmt::format("#{:06x}", hex)) : std::nullopt;
}

std::optional<std::string> transfer_word(const Layer& layer, const Statistics& statistics) {
  for (const char* name : names_of(Preset{})) {
    Layer preset = layer;
    apply_preset(preset, from_name<Preset>(name).value_or(Preset::Auto), statistics);
    // The command line takes a preset from the statistics of the frame that it shows, and these are of the first.
    if (preset.transfer == layer.transfer && layer.frame == 0) return name;
  }
  std::string points;
  for (const TransferPoint& point : layer.transfer.points) {
    const std::optional<std::string> hex = exact_hex(point.color);
    if (!hex) return std::nullopt;
    points += fmt::format("{}{}:{}:{}", points.empty() ? "" : ",", point.value, *hex, point.opacity);
  }
  return points.empty() ? std::nullopt : std::optional(points);
}

void add_reading(Words& words, const LoadOptions& options) {
  if (const auto& raw = options.raw) {
    words.add("--dims", raw->dims.x, raw->dims.y, raw->dims.z);
    words.add("--type", name_of(raw->type));
    if (raw->offset != 0) words.add("--offset", raw->offset);
    if (raw->big_endian) words.add("--big-endian");
    if (raw->components != 1) words.add("--components", raw->components);
    if (raw->row_pitch != 0 || raw->slice_pitch != 0) words.add("--pitch", raw->row_pitch, raw->slice_pitch);
  }
  if (options.spacing) words.add("--spacing", *options.spacing);
  if (!options.axes.empty()) words.add("--axes", options.axes);
  if (options.series) words.add("--series", *options.series);
  if (!options.dataset.empty()) words.add("--dataset", options.dataset);
  if (options.resolution != 0) words.add("--resolution", options.resolution);
  if (options.suv) words.add("--suv");
}

/// Adds the flags that bring the first layer nearer to `wanted`, and does to `layer` what they do.
void add_look(Words& words, Layer& layer, const Layer& wanted, const Statistics& statistics) {
  if (wanted.style != LayerStyle::Image || wanted.window.low >= wanted.window.high) return;
  layer.style = LayerStyle::Image;
  layer.window = wanted.window;
  if (std::exchange(layer.log_scale, wanted.log_scale) != wanted.log_scale) words.add("--log");
  words.add("--window", wanted.window.low, wanted.window.high);
  if (std::exchange(layer.gamma, wanted.gamma) != wanted.gamma) words.add("--gamma", wanted.gamma);
  if (std::exchange(layer.colormap, wanted.colormap) != wanted.colormap) {
    layer.tint.reset();
    words.add("--colormap", name_of(wanted.colormap));
  }
  if (std::exchange(layer.contour_spacing, wanted.contour_spacing) != wanted.contour_spacing) {
    words.add("--contours", wanted.contour_spacing);
  }
  if (std::exchange(layer.level, wanted.level) != wanted.level) words.add("--level", wanted.level);
  if (std::exchange(layer.boundaries, wanted.boundaries) != wanted.boundaries)
    words.add("--boundaries", wanted.boundaries);
  if (layer.transfer == wanted.transfer) return;
  if (const std::optional<std::string> transfer = transfer_word(wanted, statistics)) {
    words.add("--transfer", *transfer);
    layer.transfer = wanted.transfer;
  }
}

/// Returns whether files and flags give these layers.
bool add_layer_words(Words& words, const View& view, bool in_3d) {
  std::vector<Layer> given;
  const LoadOptions& first = view.scene.layers.front().data->file.options;
  for (std::size_t i = 0; i < view.scene.layers.size(); ++i) {
    const Layer& wanted = view.scene.layers[i];
    const DataSet& data = *wanted.data;
    // Only with one channel, and one frame that is not large, are a layer's statistics sure to be those that the
    // command would take.
    const bool plain = wanted.volume.layout.channels == 1 && wanted.volume.frames == 1 &&
                       sample_of(wanted.volume) == wanted.volume && wanted.channels == Channels{} && !data.recipe;
    if (!plain || data.file.options.geometry || (i > 0 && first.suv) || data.overlay != (i > 0) ||
        (i > 0 && data.file.options != further_options(data.file.path, first)))
      return false;
    words.text += " " + shell_word(data.file.path.string());
    Layer& layer = given.emplace_back(data.shown_as(wanted.channels).look);
    layer.volume = wanted.volume;
    layer.id = wanted.id;
    layer.data = wanted.data;
    layer.mode = wanted.mode;  // add_modes says it
    if (!in_3d || view.style.mode_of(wanted) != RenderMode::Dvr) layer.transfer = wanted.transfer;
    if (!in_3d || view.style.mode_of(wanted) != RenderMode::Iso)
      std::tie(layer.level, layer.surface_color) = std::tie(wanted.level, wanted.surface_color);
  }
  if (in_3d && view.style.mode_of(given.front()) == RenderMode::Dvr) let_overlays_show(given);
  add_reading(words, first);
  if (const double least = view.scene.layers.back().threshold; given.back().threshold != least) {
    set_threshold(given.back(), least);
    words.add("--threshold", least);
  }
  add_look(words, given.front(), view.scene.layers.front(), statistics_of(view.scene.layers.front()));
  if (const LayerStyle style = view.scene.layers.back().style; std::exchange(given.back().style, style) != style) {
    words.add("--style", name_of(style));
  }
  return given == view.scene.layers;
}

void add_sampler(Words& words, const Sampler& sampler) {
  const Sampler usual;
  const AddressModes& modes = sampler.address;
  if (sampler.space != usual.space) words.add("--space", name_of(sampler.space));
  if (sampler.filter != usual.filter) words.add("--filter", name_of(sampler.filter));
  if (modes != usual.address) words.add("--address", name_of(modes[0]), name_of(modes[1]), name_of(modes[2]));
  if (sampler.border != usual.border) words.add("--border", sampler.border);
}

void add_modes(Words& words, const View& view) {
  std::vector<RenderMode> modes(view.scene.layers.size());
  std::ranges::transform(view.scene.layers, modes.begin(), [&](const Layer& one) { return view.style.mode_of(one); });
  // The last mode serves all the layers after it.
  while (modes.size() > 1 && modes.back() == modes[modes.size() - 2]) modes.pop_back();
  if (modes == std::vector{RenderStyle().mode}) return view.style.path.enabled ? words.add("--mode", "path") : void();
  std::string names;
  for (const RenderMode mode : modes) names += fmt::format("{}{}", names.empty() ? "" : ",", name_of(mode));
  words.add("--mode", names);
}

void add_3d(Words& words, const Camera& camera, const RenderStyle& style) {
  const RenderStyle usual;
  words.add("--azimuth", camera.azimuth);
  words.add("--elevation", camera.elevation);
  words.add("--distance", camera.distance);
  if (camera.pan != glm::dvec3(0)) words.add("--pan", camera.pan);
  if (style.light != usual.light) words.add("--light", style.light.ambient, style.light.diffuse, style.light.specular);
  if (style.key_light != usual.key_light) words.add("--key-light", style.key_light.x, style.key_light.y);
  if (style.step != usual.step) words.add("--step", style.step);
  if (style.cropped()) {
    const glm::dvec3 low = style.crop_low;
    words.add("--crop", low.x, low.y, low.z, style.crop_high.x, style.crop_high.y, style.crop_high.z);
  }
  const std::pair<const char*, bool> toggles[] = {
      {"--orthographic", camera.orthographic}, {"--show-plane", style.show_plane},
      {"--cut", style.cut_at_plane},           {"--shadows", style.shadows},
      {"--occlusion", style.occlusion},        {"--jitter", style.jitter}};
  for (const auto& [name, on] : toggles) {
    if (on) words.add(name);
  }
}

/// Returns whether flags can say it all. They do for a named lighting of media.
bool add_paths(Words& words, const View& view) {
  const PathStyle& path = view.style.path;
  const std::optional<Lighting> lighting = lighting_of(path);
  if (!lighting || visible_modes(view) != std::vector{RenderMode::Dvr}) return false;
  words.add("--lighting", name_of(*lighting));
  if (path.exposure != 0) words.add("--exposure", path.exposure);
  return path == with_lighting({.enabled = true, .exposure = path.exposure}, *lighting);
}

std::optional<std::string> as_flags(const SavedView& saved, bool in_3d) {
  const View& view = saved.view;
  const auto has_lines = [](const Layer& layer) {
    return layer.contour_spacing > 0 || layer.style == LayerStyle::LabelOutlines;
  };
  if (saved.line_width != 1 && std::ranges::any_of(view.scene.layers, has_lines)) return std::nullopt;
  const auto has_label_edits = [](const Layer& layer) {
    return !layer.label_looks.empty() || !layer.shown_labels.shows_all() || layer.masks_in_3d;
  };
  if (std::ranges::any_of(view.scene.layers, has_label_edits)) return std::nullopt;
  const std::optional<std::string> background = exact_hex(view.scene.background);
  Words words;
  if (!background || !add_layer_words(words, view, in_3d)) return std::nullopt;
  add_sampler(words, view.scene.sampler);
  if (!in_3d || view.style.show_plane || view.style.cut_at_plane) {
    words.add("--center", view.plane.center);
    words.add("--x-delta", view.plane.x_delta);
    words.add("--y-delta", view.plane.y_delta);
  }
  if (view.slab.thickness > 0) {
    words.add("--slab", view.slab.thickness);
    words.add("--slab-mode", name_of(view.slab.mode));
  }
  if (in_3d) {
    add_modes(words, view);
    add_3d(words, view.camera, view.style);
    if (view.style.path.enabled && !add_paths(words, view)) return std::nullopt;
  }
  words.add("--background", *background);
  const glm::ivec2 size = in_3d ? view.volume_size : view.slice_size;
  words.add("--size", fmt::format("{}x{}", size.x, size.y));
  return words.text;
}

/// A view of the layers of `scene` that count, over the background of `whole`.
View with_scene(const View& whole, const Scene& scene) {
  View view{.scene = {{}, scene.sampler, whole.scene.background}};
  for (const Layer& layer : scene.layers) {
    if (layer.data->needs_snapshot() && (layer.visible || view.empty())) {
      fail("No command can read {}, since no file has {}. Save the view, which keeps its voxels, and draw that.",
           layer.data->is_pushed() ? "a live layer" : layer.volume.name, layer.data->recipe ? "its source" : "it");
    }
    if (layer.visible || view.empty()) view.scene.layers.push_back(layer);
  }
  return view;
}

}  // namespace

std::string picture_command(const View& view, const PictureRequest& request, const std::string& output) {
  SavedView saved;
  const auto* render = std::get_if<RenderRequest>(&request);
  if (render != nullptr) {
    saved.view = with_scene(view, render->scene);
    saved.view.plane = render->plane;
    saved.view.camera = render->camera;
    saved.view.style = render->style;
    saved.view.volume_size = render->size;
  } else if (const auto* slice = std::get_if<SliceRequest>(&request)) {
    saved = {with_scene(view, slice->scene), slice->line_width};
    saved.view.plane = slice->plane;
    saved.view.slab = slice->slab;
    saved.view.slice_size = slice->size;
  } else {
    fail("No command draws a difference. Export it, or compare side by side and copy each side.");
  }
  const std::optional<std::string> flags = as_flags(saved, render != nullptr);
  const char* consent = flags || addresses_in(saved.view).empty() ? "" : " --allow-remote";
  return fmt::format("voxloupe {}{}{} -o {}", render != nullptr ? "render" : "slice",
                     flags ? *flags : " " + shell_word(inline_view(saved)), consent, shell_word(output));
}

}  // namespace voxloupe
