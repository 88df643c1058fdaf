#include "viewer/script/settings.hpp"

#include "core/scene/first_layers.hpp"
#include "core/scene/presets.hpp"
#include "core/scene/shown_values.hpp"
#include "viewer/files/reading.hpp"
#include "viewer/files/view_members.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/state/render_modes.hpp"

namespace voxloupe::script {
namespace {

Json saved_settings(SavedView saved) {
  return write_members([&](Record& record) { setting_members(record, saved); });
}

/// It is read afresh, so that a member that the changes take away gets its default.
SavedView changed_settings(const SavedView& before, const Json& changes) {
  SavedView after{.view = {.scene = {before.view.scene.layers}}, .arrangement = Arrangement{}};
  read_changed(saved_settings(before), changes, [&](Record& record) { setting_members(record, after); });
  return after;
}

bool names(const Json& changes, const char* pointer) { return changes.contains(Json::json_pointer(pointer)); }

Layer changed_look(const Layer& before, const Json& changes) {
  Layer after{.volume = before.volume, .id = before.id, .data = before.data};
  read_changed(look_of(before), changes, [&](Record& record) { look_members(record, after); });
  // Only the first release's views have a threshold blend that leaves 3D alone.
  if (after.blend == Blend::Threshold && before.blend != after.blend && !changes.contains("blend_hides_in_3d"))
    after.blend_hides_in_3d = true;
  return after;
}

std::optional<Preset> take_preset(Json& changes, const char* name) {
  if (!changes.contains(name)) return std::nullopt;
  Preset preset{};
  const char* known_as = std::string_view(name) == "preset" ? name : "transfer";
  read_members({{known_as, changes.at(name)}}, [&](Record& record) { record.choice(known_as, preset); });
  changes.erase(name);
  return preset;
}

/// Other channels get contrast to suit.
void take_channels(Layer& layer, Channels channels, const Progress& progress) {
  Statistics shown = show_channels(layer, channels, quick_statistics(layer.volume, layer.frame, progress), progress);
  DataSet data = *layer.data;
  data.set_shown({layer, std::move(shown)});
  layer.data = std::make_shared<const DataSet>(std::move(data));
}

Layer preset_applied(Layer layer, Preset preset, const Progress& progress) {
  const ShownValues* known = layer.data->find_shown(layer.channels);
  const bool is_counted = known != nullptr && known->look.frame == layer.frame;
  apply_preset(layer, preset,
               is_counted ? *known->statistics
                          : shown_statistics(layer, quick_statistics(layer.volume, layer.frame, progress), progress));
  return layer;
}

}  // namespace

Json settings_of(const Workspace& workspace) { return saved_settings(saved_view_of(workspace)); }

void change_settings(Session& session, const Json& changes) {
  Workspace& workspace = session.workspace();
  SavedView saved = saved_view_of(workspace);
  View& view = saved.view;
  const View wanted = changed_settings(saved, changes).view;
  if (!view.empty()) view.plane = plane_in_space(view, view.plane, wanted.scene.sampler.space);
  view.scene.sampler.space = wanted.scene.sampler.space;
  set_neurological(view, wanted.neurological);
  if (names(changes, "/render/mode")) set_modes(view, std::array{wanted.style.mode});
  saved = changed_settings(saved, changes);
  // The window turns the plane about its crosshair, and shows side slices through it.
  if (names(changes, "/slice/center") && !names(changes, "/window/crosshair") && has_plane(view))
    view.crosshair = world_plane(view).center;

  if (view.empty()) session.early_settings.merge_patch(changes);
  if (names(changes, "/render/camera/distance")) session.given_distance = view.camera.distance;
  if (names(changes, "/slice/x_delta") || names(changes, "/slice/y_delta"))
    session.given_deltas = {view.plane.x_delta, view.plane.y_delta};
  workspace.view = std::move(view);
  restore_window(workspace, saved);
}

Json look_of(Layer layer) {
  return write_members([&](Record& record) { look_members(record, layer); });
}

bool reads_voxels(const Json& changes) {
  return changes.contains("channels") || changes.contains("preset") || changes.contains("transfer_preset");
}

void check_look(Json changes) {
  take_preset(changes, "preset");
  take_preset(changes, "transfer_preset");
  changed_look({}, changes);
}

Layer with_stated_look(const Layer& layer, const Json& changes) {
  Layer changed = changed_look(layer, changes);
  try {
    check_selection(changed);
  } catch (const Error& error) {
    refuse("{}", error.what());
  }
  return changed;
}

Layer with_look(Layer layer, Json changes, const Progress& progress) {
  const std::optional<Preset> preset = take_preset(changes, "preset");
  const std::optional<Preset> curve = take_preset(changes, "transfer_preset");
  const Layer wanted = with_stated_look(layer, changes);
  layer.frame = wanted.frame;
  if (wanted.channels != layer.channels) take_channels(layer, wanted.channels, progress);

  // A word about values says that they are not labels.
  const std::array of_values{"window", "colormap", "gamma", "log_scale", "contour_spacing", "level", "transfer"};
  if (preset || curve || std::ranges::any_of(of_values, [&](const char* name) { return changes.contains(name); }))
    layer.style = LayerStyle::Image;
  if (preset) layer = preset_applied(layer, *preset, progress);
  if (curve) layer.transfer = preset_applied(layer, *curve, progress).transfer;
  if (changes.contains("colormap")) layer.tint.reset();
  if (changes.contains("threshold")) set_threshold(layer, wanted.threshold);
  if (wanted.log_scale && !layer.log_scale && layer.window == layer.data->shown_as(layer.channels).look.window) {
    layer.log_scale = true;
    layer.window = automatic_window(layer, statistics_of(layer));
  }
  return changed_look(layer, changes);
}

}  // namespace voxloupe::script
