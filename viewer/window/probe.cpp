#include "viewer/window/probe.hpp"

#include <GLFW/glfw3.h>
#include <glad/gl.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "core/io/save.hpp"

namespace voxloupe {
namespace {

using Json = nlohmann::json;

Json json_of(glm::dvec3 vector) { return {vector.x, vector.y, vector.z}; }

Json json_of(const TransferFunction& curve) {
  Json points = Json::array();
  for (const TransferPoint& point : curve.points) points.push_back({point.value, point.opacity});
  return points;
}

Json json_of(const View& view) {
  const Sampler& sampler = view.scene.sampler;
  Json layers = Json::array();
  for (const Layer& layer : view.scene.layers) {
    Json warnings = Json::array();
    for (const Note& note : layer.data->notes) {
      if (note.warning) warnings.push_back(note.text);
    }
    layers.push_back({{"name", layer.volume.name},
                      {"visible", layer.visible},
                      {"window", {layer.window.low, layer.window.high}},
                      {"colormap", name_of(layer.colormap)},
                      {"style", name_of(layer.style)},
                      {"blend", name_of(layer.blend)},
                      {"mode", name_of(view.style.mode_of(layer))},
                      {"threshold", layer.threshold},
                      {"gamma", layer.gamma},
                      {"spacing", json_of(layer.volume.geometry.spacing())},
                      {"frame", layer.frame},
                      {"size", json_of(layer.volume.layout.dims)},
                      {"type", name_of(layer.volume.layout.type)},
                      {"channels", layer.volume.layout.channels},
                      {"revision", layer.volume.revision},
                      {"curve", json_of(layer.transfer)},
                      {"range", {statistics_of(layer).min, statistics_of(layer).max}},
                      {"warnings", warnings}});
  }
  return {{"layers", layers},
          {"filter", name_of(sampler.filter)},
          {"address", {name_of(sampler.address[0]), name_of(sampler.address[1]), name_of(sampler.address[2])}},
          {"space", name_of(sampler.space)},
          {"center", json_of(view.plane.center)},
          {"x_delta", json_of(view.plane.x_delta)},
          {"y_delta", json_of(view.plane.y_delta)},
          {"crosshair", json_of(view.crosshair)},
          {"crop", {json_of(view.style.crop_low), json_of(view.style.crop_high)}},
          {"azimuth", view.camera.azimuth},
          {"elevation", view.camera.elevation},
          {"distance", view.camera.distance},
          {"mode", name_of(view.style.mode)}};
}

}  // namespace

Probe::Probe() {
  if (const char* path = std::getenv("VOXLOUPE_PROBE")) path_ = path;
}

void Probe::update(const GlfwWindow& window, const Ui& ui, const Activity& activity) {
  if (path_.empty()) return;
  glm::ivec2 origin;
  glfwGetWindowPos(window.handle(), &origin.x, &origin.y);
  Json json = json_of(ui.workspace.view);
  json["results"] = ui.workspace.results;
  json["layout"] = name_of(ui.workspace.arrangement.layout);
  json["path"] = ui.services.render_status().path;
  json["reason"] = ui.services.render_status().reason;
  json["drawn"] = ui.services.render_status().drawn;
  json["frames_3d"] = ui.services.render_status().frames_3d;
  json["size_3d"] = {ui.services.render_status().size_3d.x, ui.services.render_status().size_3d.y};
  json["settled"] = activity.settled;
  json["at_rest"] = activity.at_rest;
  json["pauses"] = activity.pauses;
  json["pointer"] = {origin.x + ui.pointer().x, origin.y + ui.pointer().y};
  json["dialog"] = ui.dialog ? ui.dialog->title() : "";
  json["texts"] = ui.texts;
  json["confirmation"] = ui.confirmation;
  json["messages"] = Json::array();
  for (const Message& message : ui.workspace.messages) json["messages"].push_back(message.text);
  json["rects"]["window"] = {origin.x, origin.y, ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y};
  for (const auto& [name, rect] : ui.rects) {
    json["rects"][name] = {origin.x + rect.origin.x, origin.y + rect.origin.y, rect.size.x, rect.size.y};
  }

  std::string text = json.dump(-1, ' ', false, Json::error_handler_t::replace);
  if (text == written_) return;
  glFinish();  // so that a screenshot shows what the file says
  save_text(path_, text);
  written_ = std::move(text);
}

}  // namespace voxloupe
