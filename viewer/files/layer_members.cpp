#include <algorithm>

#include "viewer/files/file_members.hpp"
#include "viewer/files/view_members.hpp"

namespace voxloupe {
namespace {

constexpr Limits kIndex{0, INT32_MAX};

/// In the order of Operation's alternatives.
enum class OperationName { Box, Gauss, Gradient, Material, Subtract, Crop };
constexpr auto names_of(OperationName) {
  return std::array{"box", "gauss", "gradient", "material", "subtract", "crop"};
}
static_assert(names_of(OperationName{}).size() == std::variant_size_v<Operation>);

void channel_members(Record& record, const char* name, Channels& channels) {
  record.object(name, [&](Record& inner) {
    inner.choice("mode", channels.mode);
    inner.number("index", channels.index, kIndex);
  });
}

void color_member(Record& record, const char* name, glm::vec3& color) {
  color = glm::clamp(color, 0.0F, 1.0F);  // a mix of two colours can round to just past the end
  record.vector(name, color, {0, 1});
}

void placed_file(Record& record, FileRequest& file, const MovePath& move) {
  record.require("file");
  record.object("file", [&](Record& inner) {
    if (!record.reading()) file.path = move(file.path);
    file_members(inner, file);
    if (record.reading()) file.path = move(file.path);
  });
}

void recipe_members(Record& record, Recipe& recipe, const MovePath& move);

void step_members(Record& record, Recipe::Step& step, const MovePath& move) {
  auto name = OperationName(step.operation.index());
  record.require("operation");
  record.choice("operation", name);
  const Operation blanks[] = {BoxFilter{}, Gaussian{}, GradientLength{}, Materials{}, Subtract{}, Crop{}};
  if (record.reading()) step.operation = blanks[int(name)];

  if (auto* box = std::get_if<BoxFilter>(&step.operation)) {
    record.number("radius", box->radius, {0, kLargestFilterRadius});
  } else if (auto* gaussian = std::get_if<Gaussian>(&step.operation)) {
    record.number("sigma", gaussian->sigma, {0, kLargestFilterRadius});
  } else if (auto* materials = std::get_if<Materials>(&step.operation)) {
    record.numbers("levels", materials->levels);
  } else if (auto* crop = std::get_if<Crop>(&step.operation)) {
    record.vector("begin", crop->box.begin, kIndex);
    record.vector("end", crop->box.end, kIndex);
  } else if (auto* subtract = std::get_if<Subtract>(&step.operation)) {
    Recipe operand = step.operand ? *step.operand : Recipe{};
    record.require("operand");
    record.object("operand", [&](Record& inner) { recipe_members(inner, operand, move); });
    step.operand = std::make_shared<Recipe>(std::move(operand));
    channel_members(record, "operand_channels", subtract->other.channels);
  }
  channel_members(record, "channels", step.channels);
  record.object("sampler", [&](Record& inner) { sampler_members(inner, step.sampler); });
}

void recipe_members(Record& record, Recipe& recipe, const MovePath& move) {
  placed_file(record, recipe.file, move);
  record.number("frame", recipe.frame, kIndex);
  record.list("steps", recipe.steps, [&](Record& inner, Recipe::Step& step) { step_members(inner, step, move); });
}

void look_members(Record& record, Layer& layer) {
  record.number("frame", layer.frame, kIndex);
  channel_members(record, "channels", layer.channels);
  record.choice("style", layer.style);
  record.flag("visible", layer.visible);
  record.number("opacity", layer.opacity, {0, 1});
  record.choice("blend", layer.blend);

  glm::dvec2 window(layer.window.low, layer.window.high);
  record.require("window");
  record.vector("window", window, {-DBL_MAX, DBL_MAX});
  record.check("window", window.x <= window.y, "the low end, and then the high one");
  layer.window = {window.x, window.y};
  record.choice("colormap", layer.colormap);
  record.flag("inverted", layer.inverted);
  record.number("contour_spacing", layer.contour_spacing, {0});
  record.flag("mark_nonfinite", layer.mark_nonfinite);

  record.list("transfer", layer.transfer.points, [](Record& inner, TransferPoint& point) {
    inner.number("value", point.value, {-DBL_MAX, DBL_MAX});
    color_member(inner, "color", point.color);
    inner.number("opacity", point.opacity, {0, 1});
  });
  record.check("transfer", std::ranges::is_sorted(layer.transfer.points, {}, &TransferPoint::value),
               "in ascending order of value");
  record.number("level", layer.level, {-DBL_MAX, DBL_MAX});
  color_member(record, "surface_color", layer.surface_color);
}

}  // namespace

void sampler_members(Record& record, Sampler& sampler) {
  record.choice("filter", sampler.filter);
  record.object("address", [&](Record& inner) {
    inner.choice("x", sampler.address[0]);
    inner.choice("y", sampler.address[1]);
    inner.choice("z", sampler.address[2]);
  });
  record.choice("space", sampler.space);
  record.number("border", sampler.border);
}

void layer_members(Record& record, OpenedLayer& opened, const MovePath& move) {
  LayerDetails details;
  if (opened.details) details = {.file = opened.details->file, .recipe = opened.details->recipe};
  if (record.takes("result", details.recipe.has_value())) {
    Recipe recipe = details.recipe.value_or(Recipe{});
    record.object("result", [&](Record& inner) {
      recipe_members(inner, recipe, move);
      inner.check("steps", !recipe.steps.empty(), "a list of one operation or more");
    });
    details = {.file = recipe.file, .recipe = recipe};
  } else {
    placed_file(record, details.file, move);
  }
  opened.details = std::make_shared<LayerDetails>(std::move(details));
  look_members(record, opened.layer);
}

}  // namespace voxloupe
