#include "viewer/state/recipes.hpp"

#include "core/scene/presets.hpp"
#include "viewer/state/folder.hpp"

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
  return a.file == b.file && a.frame == b.frame && std::ranges::equal(a.steps, b.steps, same_step);
}

/// The data set of the layer that `recipe` makes, if there is any. A file's layer has all its frames.
std::shared_ptr<const DataSet> made_by(const View& view, const Recipe& recipe) {
  for (const Layer& layer : view.scene.layers) {
    if (same_recipe(layer.data->recipe.value_or(Recipe{layer.data->file, recipe.frame}), recipe)) return layer.data;
  }
  return nullptr;
}

void add_input(DataSet& result, const DataSet& input) {
  result.inputs.insert(input.inputs.begin(), input.inputs.end());
  result.inputs.emplace(input.id, input.volume.revision);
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

Recipe recipe_of(const Layer& layer) { return layer.data->recipe.value_or(Recipe{layer.data->file, layer.frame}); }

std::string file_stem(const Recipe& recipe) {
  std::string stem = bare_name(recipe.file.path);
  for (const Recipe::Step& step : recipe.steps) {
    const std::string operation = describe(step.operation);
    stem += "-" + operation.substr(0, operation.find(':'));
  }
  return stem;
}

std::optional<std::size_t> source_of(const View& view, std::size_t index) {
  const DataSet& result = *view.scene.layers[index].data;
  if (!result.recipe) return std::nullopt;
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < view.scene.layers.size(); ++i) {
    const Layer& layer = view.scene.layers[i];
    // Each fluorescence channel of a file is a layer, and only the channels tell them apart.
    if (layer.data->id == result.source && (!found || layer.channels == result.recipe->steps.back().channels))
      found = i;
  }
  return found;
}

void link_results(View& view) {
  for (Layer& layer : view.scene.layers) {
    DataSet result = *layer.data;
    if (!result.recipe) continue;
    Recipe before = *result.recipe;
    before.steps.pop_back();
    if (const auto source = made_by(view, before)) result.source = source->id;
    for (const FileRequest& file : files_of(*result.recipe)) {
      if (const auto input = made_by(view, {file})) add_input(result, *input);
    }
    attach({&layer, 1}, std::move(result));
  }
}

DataSet planned_result(const Layer& source, const Sampler& sampler, const Operation& operation) {
  DataSet result{.id = new_data_id(), .file = source.data->file, .source = source.data->id};
  add_input(result, *source.data);
  Recipe::Step step{source.channels, sampler, operation};
  if (const auto* subtract = std::get_if<Subtract>(&operation)) {
    const Layer& other = subtract->other;
    step.operation = Subtract{{.volume = {.name = other.volume.name}, .channels = other.channels}};
    step.operand = std::make_shared<Recipe>(recipe_of(other));
    add_input(result, *other.data);
  }
  result.recipe.emplace(recipe_of(source)).steps.push_back(std::move(step));
  return result;
}

Channels result_channels(const Operation& operation, const Volume& result) {
  const bool subtracts = std::holds_alternative<Subtract>(operation) && result.channel_kind != ChannelKind::Color;
  const bool gives_vectors = result.layout.channels > 1 && (subtracts || about(operation).vector_result > 0);
  return {gives_vectors ? ChannelMode::Magnitude : ChannelMode::Color};
}

Layer result_layer(const Layer& source, const Operation& operation, Volume result, const Statistics& statistics) {
  const bool alike =
      std::holds_alternative<Crop>(operation) || (about(operation).smooths && source.style == LayerStyle::Image);
  Layer layer = alike ? source : Layer{.mark_nonfinite = source.mark_nonfinite, .mode = source.mode};
  layer.volume = std::move(result);
  layer.id = {};
  layer.frame = 0;
  layer.channels = result_channels(operation, layer.volume);
  layer.visible = true;
  if (alike) return layer;

  apply_preset(layer, Preset::Auto, statistics);
  if (layer.channels.mode == ChannelMode::Magnitude) {
    layer.colormap = Colormap::Magma;
    layer.window = {0, statistics.max > 0 ? statistics.max : 1};
  } else if (std::holds_alternative<Subtract>(operation) || std::holds_alternative<Divergence>(operation)) {
    show_signed(layer, statistics);
  }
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

void add_result(Workspace& workspace, LayerId source, const Layer& result, LayerId operand) {
  std::vector<Layer>& layers = workspace.view.scene.layers;
  const std::optional<std::size_t> from = workspace.view.index_of(source);
  if (!from) return;
  layers[*from].visible = false;
  if (const auto taken = workspace.view.index_of(operand)) layers[*taken].visible = false;
  std::size_t place = 0;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const Layer& layer = layers[i];
    const bool opaque = layer.style == LayerStyle::Image && layer.blend == Blend::Over && layer.opacity == 1;
    if (layer.data->id == result.data->source || layer.id == operand || layer.data->recipe || opaque) place = i + 1;
  }
  add_layers(workspace.view, {result});
  std::rotate(layers.begin() + std::ptrdiff_t(place), layers.end() - 1, layers.end());
  workspace.selected = place;
}

}  // namespace voxloupe
