#include "viewer/files/results.hpp"

#include "core/engine/operations.hpp"
#include "viewer/files/reading.hpp"
#include "viewer/state/compare.hpp"

namespace voxloupe {
namespace {

constexpr const char* kResultFormat = "Result of field operations";

/// The volume after all the steps. `recipe` gets the names of its operands.
Layer follow_recipe(Engine& engine, Recipe& recipe, const Progress& progress) {
  const Progress silent{progress.stop};
  Layer layer{load_volume(recipe.file.path, recipe.file.options, silent).volume, recipe.frame};
  for (Recipe::Step& step : recipe.steps) {
    layer.channels = step.channels;
    check_selection(layer);
    Operation operation = step.operation;
    if (auto* subtract = std::get_if<Subtract>(&operation)) {
      if (!step.operand) fail("{}: a subtraction does not say what it takes away", layer.volume.name);
      Recipe operand = *step.operand;
      Layer other = follow_recipe(engine, operand, silent);
      other.channels = subtract->other.channels;
      check_selection(other);
      std::get<Subtract>(step.operation).other.volume.name = other.volume.name;
      subtract->other = std::move(other);
    }
    layer = {apply_operation(engine, layer, step.sampler, operation, progress.stop)};
  }
  return layer;
}

OpenedLayer opened_result(const Layer& source, Volume volume, const Recipe& recipe, const Progress& progress) {
  auto details = std::make_shared<LayerDetails>();
  details->file = recipe.file;
  details->format = kResultFormat;
  details->file_type = name_of(volume.layout.type);
  details->statistics = compute_statistics(volume, 0, progress);
  details->recipe = recipe;
  for (const Recipe::Step& step : recipe.steps) {
    details->notes.push_back(
        {fmt::format("{}, with address mode {}", describe(step.operation), address_label(step.sampler.address))});
  }
  return {result_layer(source, recipe.steps.back().operation, std::move(volume), details->statistics), details};
}

}  // namespace

OpenedLayer make_result(Engine& engine, const OperationOrder& order, const Progress& progress) {
  const Layer& source = order.source.layer;
  const Sampler& sampler = order.recipe.steps.back().sampler;
  return opened_result(source, apply_operation(engine, source, sampler, order.operation, progress.stop), order.recipe,
                       progress);
}

OpenedLayer remake_result(Engine& engine, const Recipe& recipe, const Progress& progress) {
  if (recipe.steps.empty()) fail("{}: a result needs at least one operation", recipe.file.path.string());
  Recipe named = recipe;
  Volume volume = follow_recipe(engine, named, progress).volume;
  return opened_result({}, std::move(volume), named, progress);
}

}  // namespace voxloupe
