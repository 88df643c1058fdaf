#include "core/io/zarr/own_attributes.hpp"

#include <algorithm>

#include "core/io/looks.hpp"
#include "core/io/placement.hpp"

namespace voxloupe::io::zarr {
namespace {

Json rows_of(const glm::dmat4& matrix) {
  Json rows = Json::array();
  for (int row = 0; row < 3; ++row) rows.push_back({matrix[0][row], matrix[1][row], matrix[2][row], matrix[3][row]});
  return rows;
}

/// The identity where there are no rows, and nothing where they are damaged.
std::optional<glm::dmat4> matrix_in(const Json& list) {
  const std::span<const Json> rows = elements(list);
  glm::dmat4 matrix(1);
  for (int row = 0; rows.size() == 3 && row < 3; ++row) {
    const std::optional<std::vector<double>> numbers = numbers_of(rows[row], 4);
    if (!numbers) return std::nullopt;
    for (int column = 0; column < 4; ++column) matrix[column][row] = (*numbers)[column];
  }
  return matrix;
}

int small_number_in(const Json& value) {
  return int(std::clamp<std::int64_t>(integer_of(value).value_or(0), 0, UINT16_MAX));
}

void apply_own_geometry(const Json& attributes, Geometry& geometry) {
  const std::optional<glm::dmat4> world_from_ome = matrix_in(member(attributes, "to_world"));
  if (!world_from_ome) return;
  geometry.world_from_voxel = *world_from_ome * geometry.world_from_voxel;
  geometry.oriented = member(attributes, "oriented") == true && geometry.unit == "mm";
  const Json& forms = member(attributes, "nifti");
  if (const std::optional<glm::dmat4> to_qform = matrix_in(member(forms, "to_qform"))) {
    geometry.forms = {small_number_in(member(forms, "sform_code")), small_number_in(member(forms, "qform_code")),
                      *to_qform};
  }
}

void apply_own_labels(const Json& list, Volume& volume) {
  std::vector<LabelLook> looks;
  for (const Json& entry : elements(list)) {
    looks.push_back({integer_of(member(entry, "label")).value_or(0), small_number_in(member(entry, "channel")),
                     text_of(member(entry, "name")), color_from_hex(text_of(member(entry, "color")))});
  }
  if (!looks.empty()) take_label_looks(volume, std::move(looks));
}

/// Forgets the colours and windows that were written only because OME-Zarr demands them.
void drop_omero_defaults(const Json& list, std::vector<ChannelLook>& looks) {
  for (std::size_t i = 0; i < std::min(elements(list).size(), looks.size()); ++i) {
    if (member(list[i], "color") == true) looks[i].color.reset();
    if (member(list[i], "window") == true) looks[i].window.reset();
  }
}

}  // namespace

glm::dmat4 without_directions(const Geometry& geometry) {
  return affine(scaling(geometry.spacing()), geometry.world_from_voxel[3]);
}

Json own_attributes(const Volume& volume) {
  const glm::dmat4 world_from_ome =
      volume.geometry.world_from_voxel * glm::inverse(without_directions(volume.geometry));
  Json attributes{{"oriented", volume.geometry.oriented},
                  {"channels", name_of(volume.channel_kind)},
                  {"inverted", volume.shown_inverted},
                  {"labels", volume.holds_labels}};
  if (without_directions(volume.geometry) != volume.geometry.world_from_voxel)
    attributes["to_world"] = rows_of(world_from_ome);
  if (const NiftiForms& forms = volume.geometry.forms; forms.sform_code > 0 || forms.qform_code > 0) {
    attributes["nifti"] = {{"sform_code", forms.sform_code},
                           {"qform_code", forms.qform_code},
                           {"to_qform", rows_of(forms.qform_from_world)}};
  }
  if (volume.modality != Modality::Unknown) attributes["modality"] = name_of(volume.modality);
  if (!volume.value_unit.empty()) attributes["value_unit"] = volume.value_unit;
  if (volume.padding) attributes["padding"] = *volume.padding;
  for (const ChannelLook& look : volume.channel_looks)
    attributes["omero_defaults"].push_back({{"color", !look.color}, {"window", !look.window}});
  for (std::size_t i = 0; volume.label_looks && i < volume.label_looks->size(); ++i) {
    const LabelLook& look = (*volume.label_looks)[i];
    attributes["label_looks"].push_back({{"label", look.label},
                                         {"channel", look.channel},
                                         {"name", look.name},
                                         {"color", look.color ? color_hex(*look.color) : ""}});
  }
  return attributes;
}

void apply_own_attributes(const Json& attributes, Volume& volume) {
  apply_own_geometry(attributes, volume.geometry);
  apply_own_labels(member(attributes, "label_looks"), volume);
  drop_omero_defaults(member(attributes, "omero_defaults"), volume.channel_looks);
  volume.modality = from_name<Modality>(text_of(member(attributes, "modality"))).value_or(Modality::Unknown);
  volume.value_unit = text_of(member(attributes, "value_unit"));
  volume.padding = number_of(member(attributes, "padding"));
  volume.shown_inverted = member(attributes, "inverted") == true;
  volume.holds_labels |= member(attributes, "labels") == true;
  volume.channel_kind = from_name<ChannelKind>(text_of(member(attributes, "channels"))).value_or(volume.channel_kind);
}

}  // namespace voxloupe::io::zarr
