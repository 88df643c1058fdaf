#include "viewer/state/compare.hpp"

#include <cctype>

#include "core/support/letters.hpp"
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
  DifferenceRequest<Request> both{request, request, request.size, view.comparison.gain};
  take_side(view, both.left, Side::Left);
  take_side(view, both.right, Side::Right);
  const auto pair = compared_layers(view);
  if (!pair || view.comparison.subject != CompareSubject::Layers) return both;
  if constexpr (std::is_same_v<Request, SliceRequest>) {
    keep_components(both.left.scene.layers[pair->left], both.right.scene.layers[pair->right]);
  }
  std::swap(both.left, both.right);
  return both;
}

std::optional<ComparedLayers> a_and_b(const View& view) {
  if (view.scene.layers.size() < 2) return std::nullopt;
  const std::optional<std::size_t> b = view.index_of(view.comparison.b);
  const std::size_t a = view.index_of(view.comparison.a).value_or(b == 0 ? 1 : 0);
  return ComparedLayers{a, b && b != a ? *b : a == 0 ? 1 : 0};
}

/// Both are opaque, and B looks as A does, so that equal values have equal colours.
void match_looks(Layer& a, Layer& b) {
  a.opacity = 1;
  a.blend = Blend::Over;
  a.mark_nonfinite = true;
  const Layer own = std::exchange(b, a);
  std::tie(b.volume, b.frame, b.id, b.data) = std::tie(own.volume, own.frame, own.id, own.data);
  if (b.volume.layout.channels != a.volume.layout.channels || b.data == a.data) b.channels = own.channels;
}

bool shows_a_and_b(const View& view) {
  return view.comparison.subject == CompareSubject::Layers && compared_layers(view);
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
  if (view.comparison.subject == CompareSubject::Layers) return a_and_b(view);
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

void compare_layers(Workspace& workspace, std::size_t a, std::size_t b) {
  Comparison& comparison = workspace.view.comparison;
  if (std::exchange(comparison.subject, CompareSubject::Layers) != CompareSubject::Layers)
    comparison.style = CompareStyle::All;
  comparison.a = workspace.view.scene.layers[a].id;
  comparison.b = workspace.view.scene.layers[b].id;
  workspace.selected = a;
  workspace.arrangement.choose(Layout::Compare);
}

CompareStyle style_of(const Comparison& comparison, PaneId pane) {
  if (comparison.style != CompareStyle::All) return comparison.style;
  const bool is_third = pane == PaneId::Difference || pane == PaneId::DifferenceVolume;
  return is_third ? CompareStyle::Difference : CompareStyle::SideBySide;
}

std::vector<PaneId> compare_panes(const Comparison& comparison) {
  const PaneId own = comparison.in_3d ? PaneId::Volume : PaneId::Slice;
  const PaneId left = comparison.in_3d ? PaneId::ComparedVolume : PaneId::Compared;
  if (comparison.style == CompareStyle::SideBySide) return {left, own};
  if (comparison.style != CompareStyle::All) return {own};
  return {left, own, comparison.in_3d ? PaneId::DifferenceVolume : PaneId::Difference};
}

Scene side_scene(const View& view, Side side) {
  Scene scene = view.scene;
  const auto pair = compared_layers(view);
  if (!pair) {
    if (side == Side::Left) scene.sampler = compared_sampler(view);
    scene.twinned = true;
    return scene;
  }
  if (shows_a_and_b(view)) match_looks(scene.layers[pair->left], scene.layers[pair->right]);
  for (Layer& layer : scene.layers) layer.visible = false;
  scene.layers[side == Side::Left ? pair->left : pair->right].visible = true;
  scene.beside = {side == Side::Left ? pair->right : pair->left};
  if (shows_a_and_b(view)) return scene;
  // The source is shown as the operation read it.
  const Recipe recipe = recipe_of(view.scene.layers[pair->right]);
  Layer& source = scene.layers[pair->left];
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

std::string difference_label(const View& view) {
  return shows_a_and_b(view) ? "A  −  B" : side_label(view, Side::Right) + "  −  " + side_label(view, Side::Left);
}

std::string side_label(const View& view, Side side) {
  if (const auto pair = compared_layers(view)) {
    if (shows_a_and_b(view)) {
      const Layer& layer = view.scene.layers[side == Side::Left ? pair->left : pair->right];
      return fmt::format("{}: {}", side == Side::Left ? 'A' : 'B', layer.volume.name);
    }
    return side == Side::Left ? "Source" : describe(recipe_of(view.scene.layers[pair->right]).steps.back().operation);
  }
  Sampler own = view.scene.sampler;
  Sampler other = compared_sampler(view);
  if (side == Side::Left) std::swap(own, other);
  std::string label = capitalized(name_of(own.filter));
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
