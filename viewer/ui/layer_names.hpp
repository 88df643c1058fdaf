#pragma once

#include <string>

#include "core/scene/layer.hpp"

namespace voxloupe {

/// The volume's name, and the channel's number if the layer shows one of several.
std::string numbered_name(const Layer& layer);
/// For the list of layers. The name of its channel or of its only label comes before the volume's.
std::string row_name(const Layer& layer);
/// For a figure. It is the channel's name, or else the volume's.
std::string figure_name(const Layer& layer);

}  // namespace voxloupe
