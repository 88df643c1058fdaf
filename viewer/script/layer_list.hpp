#pragma once

#include "viewer/script/session.hpp"

namespace voxloupe::script {

/// A name for each layer, and no two alike. Layers that show one volume are told apart by their channel.
std::vector<std::string> layer_names(const View& view);

/// Reads a geometry, and refuses one that cannot be inverted.
Geometry read_geometry(const Json& members);

/// Lays layers over the others, or makes a first view of them. They take the place of those that show `replaced`.
/// With `suits_modality`, the window may choose their colours and the 3D mode.
void insert_layers(Session& session, const std::vector<Layer>& layers, DataId replaced, bool suits_modality);

/// The last may go too, and the settings that do not depend on it then stay for the next.
void take_layer_out(Session& session, std::size_t index);

}  // namespace voxloupe::script
