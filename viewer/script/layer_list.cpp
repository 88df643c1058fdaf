#include "viewer/script/layer_list.hpp"

#include "core/io/placement.hpp"
#include "viewer/files/file_members.hpp"
#include "viewer/script/settings.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe::script {
namespace {

std::string channel_name(const Layer& layer) {
  const std::vector<ChannelLook>& looks = layer.volume.channel_looks;
  const int channel = layer.channels.index;
  const bool is_named = channel < std::ssize(looks) && !looks[channel].name.empty();
  return is_named ? looks[channel].name : std::to_string(channel);
}

/// With no window, it is the commands' first view.
void begin_view(Session& session, const std::vector<Layer>& layers, Automatic automatic) {
  View& view = session.view();
  view = (session.has_window ? first_view : plain_view)(layers, view, automatic);
  if (!session.has_window) view.crosshair = world_plane(view).center;
  session.scales_lines = session.has_window;
  session.workspace().selected = 0;
  change_settings(session, std::exchange(session.early_settings, Json::object()));
}

}  // namespace

std::vector<std::string> layer_names(const View& view) {
  std::vector<std::string> names;
  for (const Layer& layer : view.scene.layers) {
    const auto shares_data = [&](const Layer& other) { return other.data->id == layer.data->id; };
    const bool is_one_of_several = std::ranges::count_if(view.scene.layers, shares_data) > 1;
    const std::string own = layer.volume.name + (is_one_of_several ? ": " + channel_name(layer) : "");
    std::string name = own;
    for (int number = 2; std::ranges::count(names, name) > 0; ++number) name = fmt::format("{} {}", own, number);
    names.push_back(std::move(name));
  }
  return names;
}

Geometry read_geometry(const Json& members) {
  Geometry geometry;
  read_members({{"affine", members}}, [&](Record& record) {
    record.object("affine", [&](Record& inner) { geometry_members(inner, geometry); });
  });
  if (!io::is_usable(geometry.world_from_voxel)) refuse("affine must be a transform that can be inverted");
  return geometry;
}

void insert_layers(Session& session, const std::vector<Layer>& layers, DataId replaced, bool suits_modality) {
  View& view = session.view();
  std::vector<Layer>& all = view.scene.layers;
  const auto goes = [&](const Layer& layer) { return layer.data->id == replaced; };
  const bool replaces = shows_data(view, replaced);
  if (std::ranges::all_of(all, goes)) {
    while (!view.empty()) take_layer_out(session, 0);
    begin_view(session, layers, {.look = suits_modality});
  } else {
    const SlicePlane plane = world_plane(view);
    const std::size_t place = replace_layers(view, replaced, layers);
    if (place == 0) set_world_plane(view, plane);
    if (let_overlays_show(all, true) && session.has_window) view.style.show_plane = false;
    session.workspace().selected = place;
  }
  if (replaces && !session.has_window) session.controller.forget_history();
}

void take_layer_out(Session& session, std::size_t index) {
  View& view = session.view();
  if (view.scene.layers.size() > 1) return remove_layer(view, index);
  Json kept = settings_of(session.workspace());
  for (const char* name : {"slice", "window"}) kept.erase(name);
  for (const char* name : {"size", "camera", "crop_low", "crop_high"}) kept["render"].erase(name);
  view = {.neurological = view.neurological, .slice_size = view.slice_size, .volume_size = view.volume_size};
  change_settings(session, kept);
}

}  // namespace voxloupe::script
