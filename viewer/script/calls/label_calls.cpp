#include "core/io/color_table.hpp"
#include "core/io/write/mesh_files.hpp"
#include "core/scene/layer_look.hpp"
#include "core/scene/shown_values.hpp"
#include "viewer/control/counting.hpp"
#include "viewer/files/table_json.hpp"
#include "viewer/script/calls/calls.hpp"

namespace voxloupe::script {
namespace {

Layer& label_layer_of(Call& call) {
  if (call.layer().style == LayerStyle::Image) refuse("the layer is shown as an image; set its style to labels");
  return call.layer();
}

}  // namespace

void stats(Call& call) {
  TableQuery query{call.layer()};
  if (!call.argument("labels").is_null()) query.labels.emplace(call.layer("labels")).style = LayerStyle::Labels;
  Space space = call.view().scene.sampler.space;
  call.read([&](Record& record) {
    std::vector<double> n;
    record.numbers("sphere", n);
    record.numbers("box", n);
    if (n.size() == 4) query.regions = {Region::sphere({n[0], n[1], n[2]}, n[3])};
    if (n.size() == 6) query.regions = {Region::box({n[0], n[1], n[2]}, {n[3], n[4], n[5]})};
    record.check("sphere", n.size() != 4 || n[3] >= 0, "a centre, and a radius of 0 or more");
    record.choice("space", space);
    record.flag("all_frames", query.all_frames);
    if (double* level = record.optional("above", query.above)) record.number("above", *level);
  });
  query.space_from_world = glm::inverse(world_from_space(query.values.volume, space));
  call.later(Priority::Compute, [query](const Call::Context& work) {
    return Call::giving(table_json(count_table(query, work.progress, &work.engine)));
  });
}

void save_surface(Call& call) {
  const Layer layer = call.layer();
  Solid solid{.level = layer.level};
  if (const Json& labels = call.argument("labels"); !labels.is_null())
    solid.labels = LabelChoice::of(true, labels.get<std::vector<std::int64_t>>());
  call.read([&](Record& record) {
    record.number("level", solid.level);
    record.flag("below", solid.below);
    record.flag("smooth", solid.smooth);
  });
  check_mesh_name(call.path());
  call.later(Priority::Compute, [volume = shown_volume(layer), solid, path = call.path()](const Call::Context& work) {
    save_mesh(path, extract_mesh(volume, solid, work.progress), volume.geometry, work.progress);
    return Call::Step();
  });
}

void open_color_table(Call& call) {
  label_layer_of(call);
  call.later(Priority::File, [path = call.path()](const Call::Context&) {
    return [table = load_color_table(path)](Call& done) { add_label_looks(done.layer(), table); };
  });
}

void set_label(Call& call) {
  Layer& layer = label_layer_of(call);
  LabelLook look = look_of_label(layer, call.argument("label").get<std::int64_t>());
  call.read([&](Record& record) {
    record.text("name", look.name);
    if (glm::vec3* color = record.optional("color", look.color)) record.vector("color", *color, {0, 1});
  });
  set_label_look(layer, look);
}

}  // namespace voxloupe::script
