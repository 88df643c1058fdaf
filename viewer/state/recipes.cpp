#include "viewer/state/recipes.hpp"

#include "core/scene/presets.hpp"
#include "viewer/state/folder.hpp"
#include "viewer/state/renewal.hpp"

namespace voxloupe {
namespace {

bool same_recipe(const Recipe& a, const Recipe& b);

bool same_step(const Recipe::Step& a, const Recipe::Step& b) {
  if (a.channels != b.channels || a.sampler != b.sampler) return false;
  if (!a.operand || !b.operand) return describe(a.operation) == describe(b.operation);
  return std::get<Subtract>(a.operation).other.channels == std::get<Subtract>(b.operation).other.channels &&
         same_recipe(*a.operand, *b.operand);
}

bool same_recipe(const Recipe& a, const Recipe& b) {
  return a.file.path == b.file.path && a.file.options == b.file.options && a.frame == b.frame &&
         std::ranges::equal(a.steps, b.steps, same_step);
}

void show_signed(Layer& layer, const Statistics& statistics) {
  const double largest = std::max(-statistics.min, statistics.max);
  const double reach = largest > 0 ? largest : 1;
  layer.window = {-reach, reach};
  layer.colormap = Colormap::Coolwarm;
  layer.level = reach / 4;
  layer.transfer = {};
  for (const float share : {-1.0F, -0.08F, 0.08F, 1.0F}) {
    const glm::vec3 color = colormap_color(layer.colormap, share < 0 ? 0.1F : 0.9F);
    layer.transfer.points.push_back({share * reach, color, std::abs(share) < 1 ? 0 : 0.8F});
  }
}

}  // namespace

Recipe recipe_of(const View& view, std::size_t index) {
  const LayerDetails& details = *view.details[index];
  return details.recipe.value_or(Recipe{details.file, view.scene.layers[index].frame});
}

std::string file_stem(const Recipe& recipe) {
  std::string stem = bare_name(recipe.file.path);
  for (const Recipe::Step& step : recipe.steps) {
    const std::string operation = describe(step.operation);
    stem += "-" + operation.substr(0, operation.find(':'));
  }
  return stem;
}

std::optional<std::size_t> source_of(const View& view, std::size_t index) {
  Recipe wanted = recipe_of(view, index);
  if (wanted.steps.empty()) return std::nullopt;
  const Channels channels = wanted.steps.back().channels;
  wanted.steps.pop_back();
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < view.details.size(); ++i) {
    Recipe candidate = recipe_of(view, i);
    if (candidate.steps.empty()) candidate.frame = wanted.frame;  // a file's layer has all its frames
    // Each stain of a file is a layer, and only the channels tell them apart.
    if (same_recipe(candidate, wanted) && (!found || view.scene.layers[i].channels == channels)) found = i;
  }
  return found;
}

OperationOrder order_operation(const View& view, std::size_t index, Operation operation, std::size_t operand) {
  const Layer& source = view.scene.layers[index];
  Recipe::Step step{source.channels, view.scene.sampler, operation};
  if (auto* subtract = std::get_if<Subtract>(&operation)) {
    subtract->other = view.scene.layers[operand];
    step.operation = Subtract{{.volume = {.name = subtract->other.volume.name}, .channels = subtract->other.channels}};
    step.operand = std::make_shared<Recipe>(recipe_of(view, operand));
  }
  Recipe recipe = recipe_of(view, index);
  recipe.steps.push_back(std::move(step));
  return {{source, view.details[index]}, std::move(operation), std::move(recipe)};
}

Layer result_layer(const Layer& source, const Operation& operation, Volume result, const Statistics& statistics) {
  const bool alike =
      std::holds_alternative<Crop>(operation) || (about(operation).smooths && source.style == LayerStyle::Image);
  Layer layer = alike ? source : Layer{.mark_nonfinite = source.mark_nonfinite, .mode = source.mode};
  layer.volume = std::move(result);
  layer.frame = 0;
  layer.channels = {};
  layer.visible = true;
  if (alike) return layer;

  apply_preset(layer, Preset::Auto, statistics);
  if (std::holds_alternative<Subtract>(operation)) show_signed(layer, statistics);
  if (std::holds_alternative<GradientLength>(operation)) {
    layer.colormap = Colormap::Magma;
    // A distance field's is 1 nearly everywhere, and faults lie on both sides of that.
    if (layer.window.high > 0 && statistics.finite > 0)
      layer.window = {0, std::max(layer.window.high, 2 * statistics.quantile(0.5))};
  }
  if (std::holds_alternative<Materials>(operation) && layer.volume.layout.channels == 1) {
    layer.style = LayerStyle::Labels;
  }
  return layer;
}

void add_result(Workspace& workspace, const OpenedLayer& source, const OpenedLayer& result) {
  View& view = workspace.view;
  std::size_t place = 0;
  std::optional<Volume> present;  // the source's voxels by now
  for (std::size_t i = 0; i < view.details.size(); ++i) {
    Layer& layer = view.scene.layers[i];
    const bool is_source = is_same_layer(view, i, source);
    const bool opaque = layer.style == LayerStyle::Image && layer.blend == Blend::Over && layer.opacity == 1;
    if (is_source) present = layer.volume;
    if (is_source || view.details[i]->recipe || opaque) place = i + 1;
    layer.visible &= !is_source || layer.channels != source.layer.channels;
  }
  if (!present) return;
  const bool current = present->revision == source.layer.volume.revision;
  add_layers(view, {{result.layer, current ? result.details : outdated(result.details)}});
  const auto lower_last = [&](auto& list) {
    std::rotate(list.begin() + std::ptrdiff_t(place), list.end() - 1, list.end());
  };
  lower_last(view.scene.layers);
  lower_last(view.details);
  workspace.selected = place;
}

}  // namespace voxloupe
