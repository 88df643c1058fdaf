#include "viewer/files/results.hpp"

#include "core/engine/operations.hpp"
#include "core/engine/subtraction.hpp"
#include "core/io/checksum.hpp"
#include "core/scene/shown_values.hpp"
#include "viewer/files/reading.hpp"
#include "viewer/state/compare.hpp"
#include "viewer/state/placement.hpp"

namespace voxloupe {
namespace {

constexpr const char* kResultFormat = "Result of field operations";

/// The volume after all the steps. `recipe` gets the names of its operands, and the checksums that its files have now.
Layer follow_recipe(Engine& engine, Recipe& recipe, DataSet& result, const std::stop_token& stop) {
  const LoadedVolume loaded = load_volume(recipe.file.path, recipe.file.options, {stop});
  for (const auto* files : {&loaded.origin.parts, &loaded.origin.slices}) {
    std::ranges::copy(*files, std::back_inserter(result.origin.parts));
  }
  Layer layer{loaded.volume, recipe.frame};
  check_selection(layer);
  const std::string stored = std::exchange(recipe.checksum, voxel_checksum(layer.volume, layer.frame, {stop}));
  if (!stored.empty() && stored != recipe.checksum) {
    result.notes.push_back({fmt::format("Its source {} has changed since the view was saved. The steps were applied to "
                                        "what that file holds now, so this is not the result that was saved.",
                                        layer.volume.name),
                            true});
  }
  for (Recipe::Step& step : recipe.steps) {
    layer.channels = step.channels;
    check_selection(layer);
    Operation operation = step.operation;
    if (auto* subtract = std::get_if<Subtract>(&operation)) {
      if (!step.operand) fail("{}: a subtraction does not say what it takes away", layer.volume.name);
      const auto operand = std::make_shared<Recipe>(*step.operand);
      Layer other = follow_recipe(engine, *operand, result, stop);
      step.operand = operand;
      other.channels = subtract->other.channels;
      check_selection(other);
      std::get<Subtract>(step.operation).other.volume.name = other.volume.name;
      if (const std::string warning = operand_warning(layer.volume, other.volume); !warning.empty())
        result.notes.push_back({warning, true});
      subtract->other = std::move(other);
    }
    layer = {apply_operation(engine, layer, step.sampler, operation, stop)};
  }
  return layer;
}

/// Where an operation reads a file's own voxels, notes their checksum in their recipe.
void add_checksum(Recipe& recipe, const Layer& input, const std::stop_token& stop) {
  if (input.data->recipe || input.data->is_pushed()) return;
  recipe.checksum = voxel_checksum(input.volume, input.frame, {stop});
}

/// Completes a result that has its voxels, and returns its first picture.
Layer describe_result(DataSet& result, const Recipe& recipe, const Layer& source, const Progress& progress) {
  result.recipe = recipe;
  result.format = kResultFormat;
  result.file_type = name_of(result.volume.layout.type);
  for (const Recipe::Step& step : recipe.steps) {
    result.notes.push_back(
        {fmt::format("{}, with address mode {}", describe(step.operation), address_label(step.sampler.address))});
  }
  const Layer shown{result.volume, 0, result_channels(recipe.steps.back().operation, result.volume)};
  Statistics statistics = shows_stored_values(shown) ? compute_statistics(result.volume, 0, progress)
                                                     : shown_statistics(shown, {}, progress);
  Layer layer = result_layer(source, recipe.steps.back().operation, result.volume, statistics);
  result.shown.emplace_back(layer, std::move(statistics));
  return layer;
}

}  // namespace

std::string operand_warning(const Volume& source, const Volume& operand) {
  return misplacement(source, operand, false).value_or(subtraction_warning(source, operand));
}

Layer make_result(Engine& engine, const Layer& source, const Sampler& sampler, const Operation& operation,
                  const Progress& progress) {
  DataSet result = planned_result(source, sampler, operation);
  result.volume = apply_operation(engine, source, sampler, operation, progress.stop);
  Recipe recipe = result.recipe.value_or(Recipe{});
  add_checksum(recipe, source, progress.stop);
  if (const auto* subtract = std::get_if<Subtract>(&operation)) {
    const auto operand = std::make_shared<Recipe>(recipe_of(subtract->other));
    add_checksum(*operand, subtract->other, progress.stop);
    recipe.steps.back().operand = operand;
    if (const std::string warning = operand_warning(source.volume, subtract->other.volume); !warning.empty())
      result.notes.push_back({warning, true});
  }
  Layer layer = describe_result(result, recipe, source, progress);
  attach({&layer, 1}, std::move(result));
  return layer;
}

DataSet remake_result(Engine& engine, Recipe recipe, const Progress& progress) {
  if (recipe.steps.empty()) fail("{}: a result needs at least one operation", recipe.file.path.string());
  DataSet result{.id = new_data_id(), .file = recipe.file};
  result.volume = follow_recipe(engine, recipe, result, progress.stop).volume;
  describe_result(result, recipe, {}, progress);
  return result;
}

}  // namespace voxloupe
