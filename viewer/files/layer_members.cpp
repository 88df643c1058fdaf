#include <algorithm>

#include "viewer/files/file_members.hpp"
#include "viewer/files/view_members.hpp"

namespace voxloupe {
namespace {

constexpr Limits kIndex{0, INT32_MAX};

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

/// Exchanges a parameter of each type.
struct ParameterMembers : NumberParameters {
  Recipe::Step& step;
  const MovePath& move;

  using NumberParameters::operator();

  void operator()(Box* box) const {
    record.vector("begin", box->begin, kIndex);
    record.vector("end", box->end, kIndex);
  }

  void operator()(Layer* layer) const {
    Recipe operand = step.operand ? *step.operand : Recipe{};
    record.require(parameter.name);
    record.object(parameter.name, [&](Record& inner) { recipe_members(inner, operand, move); });
    step.operand = std::make_shared<Recipe>(std::move(operand));
    channel_members(record, "operand_channels", layer->channels);
  }
};

/// An index among Operation's alternatives.
enum class OperationKind : std::size_t {};
std::vector<const char*> names_of(OperationKind /*any*/) {
  std::vector<const char*> names;
  for (const Operation& operation : all_operations()) names.push_back(about(operation).name);
  return names;
}

void step_members(Record& record, Recipe::Step& step, const MovePath& move) {
  operation_member(record, step.operation);
  for (const Parameter& parameter : parameters_of(step.operation)) {
    std::visit(ParameterMembers{{record, parameter}, step, move}, parameter.value);
  }
  channel_members(record, "channels", step.channels);
  record.object("sampler", [&](Record& inner) { sampler_members(inner, step.sampler); });
}

void recipe_members(Record& record, Recipe& recipe, const MovePath& move) {
  placed_file(record, recipe.file, move);
  record.number("frame", recipe.frame, kIndex);
  if (record.takes("checksum", !recipe.checksum.empty())) record.text("checksum", recipe.checksum);
  record.list("steps", recipe.steps, [&](Record& inner, Recipe::Step& step) { step_members(inner, step, move); });
}

}  // namespace

void operation_member(Record& record, Operation& operation) {
  auto kind = OperationKind(operation.index());
  record.require("operation");
  record.choice("operation", kind);
  if (record.reading()) operation = all_operations()[std::size_t(kind)];
}

void window_member(Record& record, ValueRange& window) {
  glm::dvec2 ends(window.low, window.high);
  record.require("window");
  record.vector("window", ends, {-DBL_MAX, DBL_MAX});
  window = {ends.x, ends.y};
}

void transfer_member(Record& record, TransferFunction& transfer) {
  record.list("transfer", transfer.points, [](Record& inner, TransferPoint& point) {
    inner.number("value", point.value, {-DBL_MAX, DBL_MAX});
    color_member(inner, "color", point.color);
    inner.number("opacity", point.opacity, {0, 1});
  });
  record.check("transfer", std::ranges::is_sorted(transfer.points, {}, &TransferPoint::value),
               "in ascending order of value");
}

void look_members(Record& record, Layer& layer) {
  record.number("frame", layer.frame, kIndex);
  channel_members(record, "channels", layer.channels);
  record.choice("style", layer.style);
  record.flag("visible", layer.visible);
  record.number("opacity", layer.opacity, {0, 1});
  record.choice("blend", layer.blend);
  const bool hides = layer.blend == Blend::Threshold && layer.blend_hides_in_3d;
  if (record.reading()) layer.blend_hides_in_3d = layer.blend != Blend::Threshold;
  if (record.takes("blend_hides_in_3d", hides)) record.flag("blend_hides_in_3d", layer.blend_hides_in_3d);
  if (record.takes("threshold", layer.threshold > 0)) record.number("threshold", layer.threshold, {0});

  window_member(record, layer.window);
  record.check("window", layer.window.low <= layer.window.high, "the low end, and then the high one");
  record.choice("colormap", layer.colormap);
  if (glm::vec3* tint = record.optional("tint", layer.tint)) color_member(record, "tint", *tint);
  record.flag("inverted", layer.inverted);
  if (record.takes("gamma", layer.gamma != 1)) record.number("gamma", layer.gamma, {0.01, 100});
  if (record.takes("log_scale", layer.log_scale)) record.flag("log_scale", layer.log_scale);
  record.number("contour_spacing", layer.contour_spacing, {0});
  record.flag("mark_nonfinite", layer.mark_nonfinite);
  if (record.takes("nonfinite_in_3d", layer.nonfinite_in_3d)) record.flag("nonfinite_in_3d", layer.nonfinite_in_3d);
  if (record.takes("vectors", layer.vectors != VectorStyle::None)) record.choice("vectors", layer.vectors);
  if (record.takes("vector_spacing", layer.vector_spacing != Layer().vector_spacing))
    record.number("vector_spacing", layer.vector_spacing, {4, 1000});

  transfer_member(record, layer.transfer);
  if (record.takes("boundaries", layer.boundaries > 0)) record.number("boundaries", layer.boundaries, {0});
  record.number("level", layer.level, {-DBL_MAX, DBL_MAX});
  color_member(record, "surface_color", layer.surface_color);
  if (RenderMode* mode = record.optional("mode", layer.mode)) record.choice("mode", *mode);
  label_members(record, layer);
}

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

void layer_members(Record& record, Layer& layer, const MovePath& move) {
  DataSet data;
  if (layer.data) data = {.file = layer.data->file, .recipe = layer.data->recipe};
  if (Recipe* recipe = record.optional("result", data.recipe)) {
    record.object("result", [&](Record& inner) {
      recipe_members(inner, *recipe, move);
      inner.check("steps", !recipe->steps.empty(), "a list of one operation or more");
    });
    data.file = recipe->file;
  } else {
    placed_file(record, data.file, move);
  }
  layer.data = std::make_shared<DataSet>(std::move(data));
  look_members(record, layer);
}

}  // namespace voxloupe
