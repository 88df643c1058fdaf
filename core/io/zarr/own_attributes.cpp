#include "core/io/zarr/own_attributes.hpp"

#include <algorithm>

#include "core/io/placement.hpp"

namespace voxloupe::io::zarr {
namespace {

constexpr std::array<std::string_view, 5> kChannelKinds{"components", "color", "complex", "fluorescence", "labels"};

}  // namespace

glm::dmat4 without_directions(const Geometry& geometry) {
  return affine(glm::dmat3(scaling(geometry.spacing())), geometry.world_from_voxel[3]);
}

Json own_attributes(const Volume& volume) {
  const glm::dmat4 world_from_ome =
      volume.geometry.world_from_voxel * glm::inverse(without_directions(volume.geometry));
  Json rows = Json::array();
  for (int row = 0; row < 3; ++row) {
    rows.push_back({world_from_ome[0][row], world_from_ome[1][row], world_from_ome[2][row], world_from_ome[3][row]});
  }
  Json attributes{{"oriented", volume.geometry.oriented},
                  {"channels", kChannelKinds[int(volume.channel_kind)]},
                  {"inverted", volume.shown_inverted},
                  {"labels", volume.holds_labels}};
  if (without_directions(volume.geometry) != volume.geometry.world_from_voxel) attributes["to_world"] = rows;
  return attributes;
}

void apply_own_attributes(const Json& attributes, Volume& volume) {
  const std::span<const Json> rows = elements(member(attributes, "to_world"));
  glm::dmat4 world_from_ome(1);
  for (int row = 0; rows.size() == 3 && row < 3; ++row) {
    const std::optional<std::vector<double>> numbers = numbers_of(rows[row], 4);
    if (!numbers) return;
    for (int column = 0; column < 4; ++column) world_from_ome[column][row] = (*numbers)[column];
  }
  volume.geometry.world_from_voxel = world_from_ome * volume.geometry.world_from_voxel;
  volume.geometry.oriented = member(attributes, "oriented") == true && volume.geometry.unit == "mm";
  volume.shown_inverted = member(attributes, "inverted") == true;
  volume.holds_labels |= member(attributes, "labels") == true;
  const auto* kind = std::ranges::find(kChannelKinds, text_of(member(attributes, "channels")));
  if (kind != kChannelKinds.end()) volume.channel_kind = ChannelKind(kind - kChannelKinds.begin());
}

}  // namespace voxloupe::io::zarr
