#include "viewer/files/view_members.hpp"

#include "core/support/error.hpp"
#include "viewer/state/render_modes.hpp"

namespace voxloupe {
namespace {

constexpr const char* kViewFormat = "voxloupe-view";
constexpr int kViewVersion = 1;

void heading_members(Record& record) {
  std::string format = record.reading() ? "" : kViewFormat;
  record.text("format", format);
  if (format != kViewFormat) fail(R"(it is not a saved view, which has "format": "{}")", kViewFormat);
  int version = kViewVersion;
  record.require("version");
  record.number("version", version, {1, INT32_MAX});
  if (version > kViewVersion) {
    fail("it is a view of version {}, from a newer voxloupe; this one reads up to version {}", version, kViewVersion);
  }
}

void layer_list(Record& record, View& view, const MovePath& move) {
  std::vector<Layer>& layers = view.scene.layers;
  record.list("layers", layers, [&](Record& inner, Layer& layer) { layer_members(inner, layer, move); });
  record.check("layers", !layers.empty(), "a list of one layer or more");
  record.check("layers", visible_layer_count(view) <= kMaxLayers,
               fmt::format("a list in which at most {} are visible", kMaxLayers));
}

void slice_members(Record& record, SavedView& saved) {
  View& view = saved.view;
  for (const char* name : {"size", "center", "x_delta", "y_delta"}) record.require(name);
  record.vector("size", view.slice_size, kPictureSide);
  record.vector("center", view.plane.center);
  record.vector("x_delta", view.plane.x_delta);
  record.vector("y_delta", view.plane.y_delta);
  record.number("slab", view.slab.thickness, {0});
  record.choice("slab_mode", view.slab.mode);
  record.number("line_width", saved.line_width, {0.25, 1000});
}

void render_members(Record& record, View& view, const MovePath& move) {
  RenderStyle& style = view.style;
  record.vector("size", view.volume_size, kPictureSide);
  record.object("camera", [&](Record& inner) { camera_members(inner, view.camera); });
  PictureMode mode = picture_mode(style);
  record.choice("mode", mode);
  style.path.enabled = mode == PictureMode::Path;
  style.mode = style.path.enabled ? RenderMode::Dvr : RenderMode(mode);
  record.object("light", [&](Record& inner) {
    inner.number("ambient", style.light.ambient, {0});
    inner.number("diffuse", style.light.diffuse, {0});
    inner.number("specular", style.light.specular, {0});
  });
  record.vector("key_light", style.key_light, {-90, 90});
  record.object("path", [&](Record& inner) { path_members(inner, style.path, move); });
  record.number("step", style.step, {0.01, 1000});
  record.flag("jitter", style.jitter);
  record.flag("shadows", style.shadows);
  record.flag("occlusion", style.occlusion);
  crop_members(record, style.crop_low, style.crop_high);
  record.flag("show_plane", style.show_plane);
  record.flag("cut_at_plane", style.cut_at_plane);
}

void comparison_members(Record& record, View& view) {
  Comparison& comparison = view.comparison;
  record.choice("subject", comparison.subject);
  record.choice("style", comparison.style);
  record.flag("in_3d", comparison.in_3d);
  record.number("wipe", comparison.wipe, {0, 1});
  record.object("sampler", [&](Record& inner) { sampler_members(inner, comparison.sampler); });
  record.flag("own_addressing", comparison.own_addressing);
  layer_reference(record, "a", view, comparison.a);
  layer_reference(record, "b", view, comparison.b);
  if (record.takes("gain", comparison.gain != 1)) record.number("gain", comparison.gain, {1, 1e30});
}

void arrangement_members(Record& record, Arrangement& arrangement) {
  record.choice("layout", arrangement.layout);
  record.choice("previous_layout", arrangement.previous);
  record.choice("single_pane", arrangement.single);
  record.object("splits", [&](Record& inner) {
    for (std::size_t i = 0; i < names_of(Layout{}).size(); ++i) {
      const char* name = names_of(Layout{})[i];
      if (!inner.takes(name, arrangement.splits.contains(Layout(i)))) continue;
      inner.vector(name, arrangement.splits[Layout(i)], {0.05, 0.95});
    }
  });
  record.number("panel_width", arrangement.panel_width, {200, 600});
  record.flag("show_panel", arrangement.show_panel);
  record.flag("show_crosshair", arrangement.show_crosshair);
  record.flag("show_annotations", arrangement.show_annotations);
  record.flag("show_color_bar", arrangement.show_color_bar);
  record.flag("show_profile", arrangement.show_profile);
  if (record.takes("show_history", arrangement.show_history)) record.flag("show_history", arrangement.show_history);
  if (record.takes("show_labels", arrangement.show_labels)) record.flag("show_labels", arrangement.show_labels);
  if (record.takes("show_regions", !arrangement.show_regions)) record.flag("show_regions", arrangement.show_regions);
  record.flag("show_loupe", arrangement.show_loupe);
  record.flag("show_texels", arrangement.show_texels);
}

void measurement_members(Record& record, Measurement& measurement) {
  std::vector<glm::dvec3>& points = measurement.points;
  const bool is_angle = record.takes("vertex", points.size() == 3);
  points.resize(is_angle ? 3 : 2, points.empty() ? glm::dvec3(0) : points.back());
  record.require("from");
  record.require("to");
  record.vector("from", points.front());
  if (is_angle) record.vector("vertex", points[1]);
  record.vector("to", points.back());
}

void region_members(Record& record, View& view) {
  if (double* level = record.optional("above", view.above)) record.number("above", *level);
  if (!record.takes("regions", !view.regions.empty())) return;
  record.list("regions", view.regions.edit(), [](Record& inner, Region& region) {
    inner.choice("shape", region.shape);
    inner.require("center");
    inner.vector("center", region.center);
    if (region.shape == RegionShape::Box) return inner.vector("half_size", region.reach, {0});
    inner.number("radius", region.reach.x, {0});
    region.reach = glm::dvec3(region.reach.x);
  });
}

/// What only the window shows.
void window_members(Record& record, SavedView& saved) {
  View& view = saved.view;
  record.number("selected_layer", saved.selected, {0, INT32_MAX});
  record.vector("crosshair", view.crosshair);
  record.number("crosshair_angle", view.crosshair_angle);
  record.vector("side_pan", view.side_pan);
  if (int* axis = record.optional("turned_from", view.turned_from)) record.number("turned_from", *axis, {0, 2});
  if (record.takes("neurological", view.neurological)) record.flag("neurological", view.neurological);
  record.list("measurements", view.measurements.edit(), measurement_members);
  region_members(record, view);
  if (glm::dvec3* pin = record.optional("loupe_pin", view.loupe_pin)) record.vector("loupe_pin", *pin);
  record.object("comparison", [&](Record& inner) { comparison_members(inner, view); });
}

}  // namespace

void camera_members(Record& record, Camera& camera) {
  record.number("azimuth", camera.azimuth);
  record.number("elevation", camera.elevation, {-90, 90});
  record.number("distance", camera.distance, {1e-9, 1e9});
  record.vector("pan", camera.pan);
  record.flag("orthographic", camera.orthographic);
}

void crop_members(Record& record, glm::dvec3& low, glm::dvec3& high) {
  record.vector("crop_low", low, {0, 1});
  record.vector("crop_high", high, {0, 1});
  record.check("crop_high", glm::all(glm::lessThanEqual(low, high)), "no lower than crop_low");
}

void layer_reference(Record& record, const char* name, View& view, LayerId& id) {
  if (!record.takes(name, view.index_of(id).has_value() && id != LayerId{})) return;
  auto index = int(view.index_of(id).value_or(0));
  record.number(name, index, {0, double(view.scene.layers.size() - 1)});
  LayerId& own = view.scene.layers[index].id;
  id = own = own == LayerId{} ? new_layer_id() : own;
}

void view_members(Record& record, SavedView& saved, const MovePath& move) {
  heading_members(record);
  layer_list(record, saved.view, move);
  setting_members(record, saved, move);
}

void setting_members(Record& record, SavedView& saved, const MovePath& move) {
  View& view = saved.view;
  record.object("sampler", [&](Record& inner) { sampler_members(inner, view.scene.sampler); });
  glm::vec3 background = view.scene.background;
  record.vector("background", background, {0, 1});
  view.scene.background = {background, 1};
  record.require("slice");
  record.object("slice", [&](Record& inner) { slice_members(inner, saved); });
  record.object("render", [&](Record& inner) { render_members(inner, view, move); });
  keyframe_members(record, view);
  if (ExportChoice* choice = record.optional("export", view.export_choice)) {
    record.object("export", [&](Record& inner) {
      inner.require("size");
      export_members(inner, *choice);
    });
  }
  if (Arrangement* arrangement = record.optional("window", saved.arrangement)) {
    record.object("window", [&](Record& inner) {
      arrangement_members(inner, *arrangement);
      window_members(inner, saved);
    });
  }
}

}  // namespace voxloupe
