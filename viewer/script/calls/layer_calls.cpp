#include "viewer/files/file_members.hpp"
#include "viewer/files/view_members.hpp"
#include "viewer/script/calls/calls.hpp"
#include "viewer/script/layer_list.hpp"
#include "viewer/script/settings.hpp"
#include "viewer/state/placement.hpp"

namespace voxloupe::script {
namespace {

/// As in a saved view, with its `file` or its `result`. A name that is not UTF-8 is left out.
Json saved_layer(Layer layer) {
  const MovePath readable = [](const std::filesystem::path& path) { return Record::can_hold(path) ? path : "?"; };
  return write_members([&](Record& record) { layer_members(record, layer, readable); });
}

Json described_layer(const Layer& layer, const std::string& name) {
  const Volume& volume = layer.volume;
  const glm::ivec3 dims = volume.layout.dims;
  Geometry geometry = volume.geometry;
  Json notes = Json::array();
  for (const Note& note : layer.data->notes) notes.push_back(note.text);
  return {{"id", std::uint64_t(layer.id)},
          {"name", name},
          {"dims", {dims.x, dims.y, dims.z}},
          {"channels", volume.layout.channels},
          {"frames", volume.frames},
          {"type", name_of(volume.layout.type)},
          {"geometry", write_members([&](Record& record) { geometry_members(record, geometry); })},
          {"notes", notes},
          {"saved", saved_layer(layer)}};
}

void put_look(Call& call, const Layer& changed) {
  Layer& layer = call.layer();
  if (changed.visible && !layer.visible && visible_layer_count(call.view()) == kMaxLayers)
    refuse("visible: at most {} layers can be visible; hide another first", kMaxLayers);
  layer = changed;
}

}  // namespace

void list_layers(Call& call) {
  const View& view = call.session.view();
  const std::vector<std::string> names = layer_names(view);
  call.result = Json::array();
  for (std::size_t i = 0; i < names.size(); ++i) call.result.push_back(described_layer(view.scene.layers[i], names[i]));
}

void get_layer(Call& call) {
  const Layer& layer = call.layer();
  call.result = described_layer(layer, layer_names(call.view())[call.layer_index()]);
}

void set_look(Call& call) {
  const Json& changes = call.argument("changes");
  if (!reads_voxels(changes)) return put_look(call, with_look(call.layer(), changes));
  call.later(Priority::Compute, [before = call.layer(), changes](const Call::Context& work) {
    return [changed = with_look(before, changes, work.progress)](Call& done) mutable {
      // New voxels may have come meanwhile, and the counts of the earlier ones then do for now.
      DataSet data = *done.layer().data;
      if (data.volume.layout != changed.volume.layout) fail("the layer has changed its shape meanwhile");
      data.set_shown(changed.data->shown_as(changed.channels));
      done.session.controller.renew(std::move(data));
      changed.volume = done.layer().volume;
      changed.data = done.layer().data;
      put_look(done, changed);
    };
  });
}

void place(Call& call) {
  if (call.layer().data->recipe) refuse("affine cannot be set on a result; set it on the layer that it is made from");
  set_geometry(call.view(), call.layer_index(), read_geometry(call.argument("geometry")));
}

void move(Call& call) {
  View& view = call.view();
  std::size_t index = call.layer_index();
  std::size_t wanted = index;
  call.read([&](Record& record) { record.number("index", wanted, {0, double(view.scene.layers.size() - 1)}); });
  while (index < wanted) swap_layers(view, index++);
  while (index > wanted) swap_layers(view, --index);
}

void remove(Call& call) {
  take_layer_out(call.session, call.layer_index());
  // A script that goes through many files would otherwise hold them all.
  if (!call.session.has_window) call.session.controller.forget_history();
}

}  // namespace voxloupe::script
