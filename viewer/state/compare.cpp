#include "viewer/state/compare.hpp"

#include <cctype>

#include "viewer/state/plane_edits.hpp"
#include "viewer/state/recipes.hpp"
#include "viewer/state/sampler_edits.hpp"

namespace voxloupe {
namespace {

template <class Request>
void take_side(const View& view, Request& request, Side side) {
  const glm::vec4 background = request.scene.background;
  request.scene = side_scene(view, side);
  request.scene.background = background;
  request.plane = plane_in_space(view, request.plane, request.scene.sampler.space);
}

template <class Request>
DifferenceRequest<Request> both_sides(const View& view, const Request& request) {
  DifferenceRequest<Request> both{request, request, request.size};
  take_side(view, both.left, Side::Left);
  take_side(view, both.right, Side::Right);
  return both;
}

}  // namespace

std::optional<ComparedLayers> result_and_source(const View& view) {
  for (const bool visible : {true, false}) {
    for (std::size_t index = view.scene.layers.size(); index-- > 0;) {
      if (view.scene.layers[index].visible != visible || !view.scene.layers[index].data->recipe) continue;
      if (const auto source = source_of(view, index)) return ComparedLayers{*source, index};
    }
  }
  return std::nullopt;
}

std::optional<ComparedLayers> compared_layers(const View& view) {
  return view.comparison.subject == CompareSubject::Source ? result_and_source(view) : std::nullopt;
}

void compare_with_source(Workspace& workspace, std::size_t result) {
  View& view = workspace.view;
  std::vector<Layer>& layers = view.scene.layers;
  for (std::size_t i = result + 1; i < layers.size(); ++i) layers[i].visible &= !layers[i].data->recipe;
  layers[result].visible |= visible_layer_count(view) < kMaxLayers;
  view.comparison.subject = CompareSubject::Source;
  workspace.arrangement.choose(Layout::Compare);
}

std::vector<PaneId> compare_panes(const Comparison& comparison) {
  const PaneId own = comparison.in_3d ? PaneId::Volume : PaneId::Slice;
  if (comparison.style != CompareStyle::SideBySide) return {own};
  return {comparison.in_3d ? PaneId::ComparedVolume : PaneId::Compared, own};
}

Scene side_scene(const View& view, Side side) {
  Scene scene = view.scene;
  const auto pair = compared_layers(view);
  if (!pair) {
    if (side == Side::Left) scene.sampler = compared_sampler(view);
    scene.twinned = true;
    return scene;
  }
  for (Layer& layer : scene.layers) layer.visible = false;
  scene.layers[side == Side::Left ? pair->source : pair->result].visible = true;
  scene.beside = {side == Side::Left ? pair->result : pair->source};
  // The source is shown as the operation read it.
  const Recipe recipe = recipe_of(view.scene.layers[pair->result]);
  Layer& source = scene.layers[pair->source];
  source.channels = recipe.steps.back().channels;
  if (recipe.steps.size() == 1) source.frame = recipe.frame;
  return scene;
}

PictureRequest side_request(const View& view, PictureRequest request, Side side) {
  if (auto* slice = std::get_if<SliceRequest>(&request)) take_side(view, *slice, side);
  if (auto* render = std::get_if<RenderRequest>(&request)) take_side(view, *render, side);
  return request;
}

PictureRequest difference_request(const View& view, const PictureRequest& request) {
  if (const auto* slice = std::get_if<SliceRequest>(&request)) return both_sides(view, *slice);
  return both_sides(view, std::get<RenderRequest>(request));
}

std::string side_label(const View& view, Side side) {
  if (const auto pair = compared_layers(view)) {
    return side == Side::Left ? "Source" : describe(recipe_of(view.scene.layers[pair->result]).steps.back().operation);
  }
  Sampler own = view.scene.sampler;
  Sampler other = compared_sampler(view);
  if (side == Side::Left) std::swap(own, other);
  std::string label(name_of(own.filter));
  label[0] = char(std::toupper(label[0]));
  const AddressModes modes = effective_address(own);
  if (modes != effective_address(other)) label += ", " + address_label(modes);
  if (own.border != other.border && std::ranges::count(modes, Address::Border) > 0) {
    label += fmt::format(", {:g} outside", own.border);
  }
  if (own.space != other.space) label += std::array{", texel", ", normalised", ", world"}[int(own.space)];
  return label;
}

std::string address_label(const AddressModes& modes) {
  if (modes[0] == modes[1] && modes[1] == modes[2]) return std::string(name_of(modes[0]));
  return fmt::format("{}, {}, {}", name_of(modes[0]), name_of(modes[1]), name_of(modes[2]));
}

}  // namespace voxloupe
