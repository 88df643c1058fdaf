#include "viewer/files/file_members.hpp"
#include "viewer/files/results.hpp"
#include "viewer/files/view_members.hpp"
#include "viewer/script/calls/calls.hpp"
#include "viewer/script/layer_list.hpp"
#include "viewer/script/settings.hpp"
#include "viewer/state/placement.hpp"
#include "viewer/state/volume_update.hpp"

namespace voxloupe::script {
namespace {

/// For the array that came with a call, which is a live layer: no file has its voxels.
OpenRequest array_request(const Call& call, const std::string& name, const Geometry& geometry) {
  Volume volume = call.array().value();
  volume.name = name;
  volume.geometry = geometry;
  FileRequest file = live_file(name);
  file.options.name = name;
  const std::string type(name_of(volume.layout.type));
  return {.files = {file}, .first_read = std::make_shared<LoadedVolume>(LoadedVolume{volume, "Array", type})};
}

OpenRequest file_request(const Call& call, const std::string& name) {
  FileRequest file;
  read_changed({{"path", "-"}}, call.argument("reading"), [&](Record& record) { file_members(record, file); });
  file.path = call.path();
  file.options.name = name;
  if (is_view(file.path)) refuse("data is a saved view, which Viewer.open takes");
  if (!call.argument("geometry").is_null()) file.options.geometry = read_geometry(call.argument("geometry"));
  return {.files = {file}};
}

void tell_of(Call& call, const LoadResult& loaded) {
  for (const Message& message : loaded.messages) call.warn(message.text);
}

/// Gives a live layer the call's array in place. What the script has not set follows the new values.
void renew_layer(Call& call, const Layer& layer, const Geometry& geometry, const Json& look) {
  OpenRequest request = array_request(call, layer.volume.name, geometry);
  LoadedVolume fresh = *request.first_read;
  fresh.volume.revision = layer.volume.revision + 1;
  request.first_read = std::make_shared<LoadedVolume>(std::move(fresh));
  request.as_overlays = layer.data->overlay;
  request.selection.frame = std::min(layer.frame, call.array()->frames - 1);
  call.later(Priority::File, [request, layer, look](const Call::Context& work) {
    const LoadResult loaded = load_files(request, Purpose::Script, work.shared_engine, work.progress);
    DataSet data = *loaded.layers.front().data;
    // The channels that the layer shows, or is about to, are counted too.
    Json counted = Json::object();
    if (data.volume.layout.channels == layer.volume.layout.channels) counted["channels"] = look_of(layer)["channels"];
    counted.merge_patch(look);
    data = *with_look(loaded.layers.front(), counted, work.progress).data;
    return [loaded, data, id = layer.id](Call& done) mutable {
      const std::optional<std::size_t> index = done.session.view().index_of(id);
      if (!index) fail("the layer has been removed");
      const DataSet& old = *done.view().scene.layers[*index].data;
      data.volume.revision = std::max(data.volume.revision, old.volume.revision + 1);
      done.session.controller.renew(updated(old, data));
      tell_of(done, loaded);
      done.result = {{"layer", std::uint64_t(id)}, {"in_place", true}};
    };
  });
}

/// Sets a parameter of each type from the call's arguments.
struct ParameterArgument : NumberParameters {
  const Call& call;

  using NumberParameters::operator();

  void operator()(Box* box) const {
    *box = call.layer().volume.layout.box();
    record.vector("begin", box->begin, {0, INT32_MAX});
    record.vector("end", box->end, {0, INT32_MAX});
    record.check("end", call.layer().volume.layout.holds(*box), "past begin, and within the layer");
  }

  void operator()(Layer* layer) const {
    if (call.argument("operand").is_null()) fail("operand is missing");
    *layer = call.layer("operand");
  }
};

Operation read_operation(const Call& call) {
  Operation operation;
  call.read([&](Record& record) { operation_member(record, operation); });
  read_changed(Json::object(), call.argument("parameters"), [&](Record& record) {
    for (const Parameter& parameter : parameters_of(operation))
      std::visit(ParameterArgument{{record, parameter}, call}, parameter.value);
  });
  if (const std::string problem = limits_problem(operation); !problem.empty()) refuse("{}", problem);
  return operation;
}

}  // namespace

void add(Call& call) {
  const Json& look = call.argument("look");
  check_look(look);
  std::string name;
  Selection selection;
  call.read([&](Record& record) { record.text("name", name); });
  if (look.contains("frame")) selection.frame = look.at("frame").get<int>();
  const Json& placed = call.argument("geometry");
  const Geometry geometry = placed.is_null() ? Geometry{} : read_geometry(placed);

  const std::vector<Layer>& layers = call.session.view().scene.layers;
  const auto same = std::ranges::find(layers, name, [](const Layer& layer) { return layer.volume.name; });
  const bool replaces = same != layers.end();
  if (replaces && call.array() && same->data->is_pushed()) return renew_layer(call, *same, geometry, look);

  OpenRequest request = call.array() ? array_request(call, name, geometry) : file_request(call, name);
  request.as_overlays = replaces ? same->data->overlay : !layers.empty();
  request.selection = selection;
  const DataId replaced = replaces ? same->data->id : DataId{};
  call.later(Priority::File, [request, look, replaced](const Call::Context& work) {
    LoadResult loaded = load_files(request, Purpose::Script, work.shared_engine, work.progress);
    // As with --channels, the first layer then stands for all of the file's.
    if (look.contains("channels")) loaded.layers.resize(1);
    const Layer first = with_look(loaded.layers.front(), look, work.progress);
    const bool is_styled = first != loaded.layers.front();
    loaded.layers.front() = first;
    return [loaded, replaced, is_styled](Call& done) {
      const Layer& added = loaded.layers.front();
      insert_layers(done.session, loaded.layers, replaced, !is_styled);
      tell_of(done, loaded);
      if (added.visible && !done.view().scene.layers[done.view().index_of(added.id).value_or(0)].visible)
        done.warn(fmt::format("{} is hidden, since at most {} layers are visible.", added.volume.name, kMaxLayers));
      if (const auto warning = misplacement(done.view().base(), added.volume)) done.warn(*warning);
      done.result = {{"layer", std::uint64_t(added.id)}, {"in_place", false}};
    };
  });
}

void set_voxels(Call& call) {
  const Layer& layer = call.layer();
  if (!layer.data->is_pushed())
    refuse("data can be set only on a layer that was added as an array; add one of the same name to replace this");
  const Json& placed = call.argument("geometry");
  renew_layer(call, layer, placed.is_null() ? layer.volume.geometry : read_geometry(placed), Json::object());
}

void apply(Call& call) {
  const Layer& source = call.layer();
  Sampler sampler = call.view().scene.sampler;
  // The command clamps too, unless it is told otherwise.
  std::ranges::replace(sampler.address, Address::None, Address::Clamp);
  call.later(Priority::Compute, [source, sampler, operation = read_operation(call)](const Call::Context& work) {
    return [id = source.id, result = make_result(work.engine, source, sampler, operation, work.progress)](Call& done) {
      done.layer();
      add_result(done.session.workspace(), id, result);
      for (const Note& note : result.data->notes) {
        if (note.warning) done.warn(note.text);
      }
      done.result = std::uint64_t(result.id);
    };
  });
}

}  // namespace voxloupe::script
