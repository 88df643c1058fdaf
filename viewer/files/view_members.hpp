#pragma once

#include "viewer/files/record.hpp"
#include "viewer/files/view_file.hpp"

namespace voxloupe {

// The format of saved views, which docs/views.md describes. Files of every version must open for ever: never rename a
// member or change what it means, and give a new one a default that draws older files as before.

/// Turns a path as the program holds it into the one in the file, or back.
using MovePath = std::function<std::filesystem::path(const std::filesystem::path&)>;

void view_members(Record& record, SavedView& saved, const MovePath& move);
void layer_members(Record& record, Layer& layer, const MovePath& move);
/// Those of a view but for its heading and its layers; and those of a layer but for where its voxels come from.
void setting_members(Record& record, SavedView& saved, const MovePath& move = std::identity());
void look_members(Record& record, Layer& layer);
void label_members(Record& record, Layer& layer);
/// All but whether paths are traced, which a view says as a mode. Reading them loads the sky's file.
void path_members(Record& record, PathStyle& style, const MovePath& move);
void sampler_members(Record& record, Sampler& sampler);
void keyframe_members(Record& record, View& view);
/// Also the arguments of a script's export.
void export_members(Record& record, ExportChoice& choice);

// What a script's operations have in common with saved ones.

/// The kind of an operation, without its parameters.
void operation_member(Record& record, Operation& operation);

/// The base of a visitor of Parameter::value.
struct NumberParameters {
  Record& record;
  const Parameter& parameter;

  void operator()(int* number) const { record.number(parameter.name, *number, {parameter.least, parameter.most}); }
  void operator()(double* number) const { record.number(parameter.name, *number, {parameter.least, parameter.most}); }
  void operator()(std::vector<double>* numbers) const { record.numbers(parameter.name, *numbers); }
};

// What keyframes have in common with the rest.

constexpr Limits kPictureSide{1, 32768};
void camera_members(Record& record, Camera& camera);
void crop_members(Record& record, glm::dvec3& low, glm::dvec3& high);
void window_member(Record& record, ValueRange& window);
void transfer_member(Record& record, TransferFunction& transfer);
/// A layer is written as its index.
void layer_reference(Record& record, const char* name, View& view, LayerId& id);

}  // namespace voxloupe
