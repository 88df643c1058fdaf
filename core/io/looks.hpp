// What files say of windows, colours and labels. Each of these gives nothing for what makes no sense.
#pragma once

#include <string_view>

#include "core/volume/volume.hpp"

namespace voxloupe::io {

std::optional<glm::dvec2> window_between(double low, double high);

/// From red, green and blue that run from 0 to `full`.
std::optional<glm::vec3> color_from(glm::dvec3 parts, double full);
/// "RRGGBB", with or without "#".
std::optional<glm::vec3> color_from_hex(std::string_view text);
glm::ivec3 color_bytes(glm::vec3 color);
/// "RRGGBB".
std::string color_hex(glm::vec3 color);

/// Gives the volume those that are of one of its channels and not of label 0, in order of channel and label.
void take_label_looks(Volume& volume, std::vector<LabelLook> looks);
/// Says that the volume holds labels, in each of its channels.
void mark_as_labels(Volume& volume);

}  // namespace voxloupe::io
