#include "viewer/state/placement.hpp"

#include <functional>

#include "viewer/state/plane_edits.hpp"
#include "viewer/state/volume_update.hpp"

namespace voxloupe {
namespace {

/// The edited data set is a new one, so that undo can bring the old one back.
void replace_data(View& view, std::size_t index, const std::function<void(DataSet&)>& edit) {
  DataSet data = *view.scene.layers[index].data;
  const DataId old = std::exchange(data.id, new_data_id());
  edit(data);
  const auto shared = std::make_shared<const DataSet>(std::move(data));
  for (std::size_t i = 0; i < view.scene.layers.size(); ++i) {
    if (view.scene.layers[i].data->id == old) fit_layer(view, i, shared);
  }
}

/// Whether a volume has neither a spacing nor an origin. An identity affine in a header gives it neither.
bool lacks_geometry(const Volume& volume) {
  return volume.geometry.spacing() == glm::dvec3(1) && volume.geometry.world_from_voxel[3] == glm::dvec4(0, 0, 0, 1);
}

}  // namespace

bool can_be_placed(const Layer& layer) { return !layer.data->recipe && !is_live(layer.data->file); }

void set_spacing(View& view, std::size_t index, glm::dvec3 spacing) {
  const Volume before = view.scene.layers[index].volume;
  for (std::size_t i = 0; i < view.scene.layers.size(); ++i) {
    const Layer& layer = view.scene.layers[i];
    if (!can_be_placed(layer) || layer.volume.geometry != before.geometry ||
        layer.volume.layout.dims != before.layout.dims)
      continue;
    replace_data(view, i, [&](DataSet& data) {
      data.file.options.spacing = spacing;
      const glm::dvec3 factors = spacing / before.geometry.spacing();
      for (int axis = 0; axis < 3; ++axis) data.volume.geometry.world_from_voxel[axis] *= factors[axis];
    });
  }
}

bool could_take_geometry(const View& view, std::size_t index) {
  const Layer& layer = view.scene.layers[index];
  return can_be_placed(layer) && lacks_geometry(layer.volume) && layer.volume.layout.dims == view.base().layout.dims &&
         layer.volume.geometry != view.base().geometry;
}

void set_geometry(View& view, std::size_t index, const Geometry& geometry) {
  replace_data(view, index, [&](DataSet& data) {
    data.file.options.geometry = data.volume.geometry = geometry;
    data.file.options.spacing.reset();
  });
}

void take_geometry(View& view, std::size_t index) { set_geometry(view, index, view.base().geometry); }

std::optional<std::string> misplacement(const Volume& base, const Volume& other, bool is_overlay) {
  const glm::dmat4 drift = glm::inverse(base.geometry.world_from_voxel) * other.geometry.world_from_voxel;
  glm::dvec3 low(HUGE_VAL);
  glm::dvec3 high(-HUGE_VAL);
  for (const glm::dvec3& corner : box_corners(other)) {
    const glm::dvec3 texel = transform_point(texel_from_space(base, Space::World), corner);
    low = glm::min(low, texel);
    high = glm::max(high, texel);
  }
  const glm::ivec3 dims = base.layout.dims;
  const bool alike = other.layout.dims == dims || other.layout.dims == glm::ivec3(dims.z, dims.y, dims.x);
  const bool in_place =
      glm::length(glm::dvec3(drift[3])) < 0.5 && glm::distance(high, glm::dvec3(other.layout.dims)) < 0.5;
  for (const Volume* bare : {&other, &base}) {
    if (!alike || in_place || !lacks_geometry(*bare)) continue;
    const char* cure = bare == &base ? "Open the one that has them first."
                       : other.layout.dims == dims
                           ? "Its button in the side panel, or --take-geometry, gives it the other's."
                           : "Its axes are in the opposite order, so open it with --axes xyz and --take-geometry.";
    if (!is_overlay) cure = "Save it as NIfTI or NRRD, with the other's.";
    return fmt::format("{} has the shape of {}, but does not line up with it: {} has no spacing or origin. {}",
                       other.name, base.name, bare->name, cure);
  }
  if (glm::any(glm::lessThanEqual(high, glm::dvec3(0)) || glm::greaterThanEqual(low, glm::dvec3(dims)))) {
    return fmt::format("{} lies outside {} in the world.", other.name, base.name);
  }
  return std::nullopt;
}

}  // namespace voxloupe
